// Series in double precision, from the operations that IEEE 754 defines exactly. That is what makes
// the results the same on every machine; rounding to float hides the series' own error.
#include <playhead/math.h>

#define RADIANS_PER_DEGREE 0.017453292519943295
#define LN_2 0.6931471805599453

// 1 - x²/(n(n+1)) * (1 - x²/((n+2)(n+3)) * ...): cosine from n = 1, sine over x from n = 2.
static inline double sum_taylor_series(double x, int n) {
    double sum = 1;
#pragma GCC unroll 6
    for (int k = n + 10; k >= n; k -= 2) sum = 1 - sum * (x * x * (1.0 / (k * (k + 1))));
    return sum;
}

// Degrees reduce to a quarter turn without rounding, so sin 180 is exactly 0.
static double compute_sine(float degrees, int quarter_turns_ahead) {
    if (!isfinite(degrees)) return (double)NAN;
    const double angle = fabsf(degrees) < 1e9f ? (double)degrees : fmod((double)degrees, 360);
    const double quarters = floor(angle * (1.0 / 90) + 0.5);
    const double x = (angle - quarters * 90) * RADIANS_PER_DEGREE;
    const unsigned quadrant = (unsigned)((int)quarters + quarter_turns_ahead);
    const double value = quadrant & 1 ? sum_taylor_series(x, 1) : x * sum_taylor_series(x, 2);
    return quadrant & 2 ? 0 - value : value;
}

// For 0 to 1. Halving the angle twice leaves a tangent under 0.2, where the series is quick.
static double compute_arctangent(double t) {
    for (int i = 0; i < 2; i++) t = t / (1 + sqrt(1 + t * t));
    double sum = 0;
#pragma GCC unroll 8
    for (int k = 15; k >= 1; k -= 2) sum = 1.0 / k - t * t * sum;
    return 4 * t * sum / RADIANS_PER_DEGREE;
}

static float compute_atan2(double y, double x) {
    if (x == 0 && y == 0) return 0;
    const double abs_x = fabs(x);
    const double abs_y = fabs(y);
    double angle =
        abs_y <= abs_x ? compute_arctangent(abs_y / abs_x) : 90 - compute_arctangent(abs_x / abs_y);
    if (x < 0) angle = 180 - angle;
    return (float)(y < 0 ? -angle : angle);
}

float ph_sin_deg(float degrees) { return (float)compute_sine(degrees, 0); }
float ph_cos_deg(float degrees) { return (float)compute_sine(degrees, 1); }
float ph_tan_deg(float degrees) {
    return (float)(compute_sine(degrees, 0) / compute_sine(degrees, 1));
}
float ph_atan2_deg(float y, float x) { return compute_atan2((double)y, (double)x); }

float ph_asin_deg(float sine) {
    const double y = (double)ph_clamp(sine, -1, 1);
    return compute_atan2(y, sqrt(1 - y * y));
}

float ph_acos_deg(float cosine) {
    const double x = (double)ph_clamp(cosine, -1, 1);
    return compute_atan2(sqrt(1 - x * x), x);
}

float ph_exp(float x) {
    if (isnan(x)) return x;
    if (x > 88.72f) return INFINITY;
    const double bounded = (double)ph_max(x, -200);
    const double doublings = floor(bounded / LN_2 + 0.5);
    const double rest = bounded - doublings * LN_2;
    double sum = 1;
#pragma GCC unroll 10
    for (int k = 10; k >= 1; k--) sum = 1 + sum * (rest * (1.0 / k));
    return (float)ldexp(sum, (int)doublings);
}
