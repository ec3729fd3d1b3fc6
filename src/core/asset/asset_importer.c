#include "core/asset/asset_importer.h"

static asset *run_decoder(const ph_import_request *request, ph_error *err) {
    if (request->kind == PH_ASSET_IMAGE) return asset_import_image(request->bytes, err);
    if (request->kind == PH_ASSET_SOUND) return asset_import_sound(request->bytes, err);
    if (request->kind == PH_ASSET_FONT) return asset_import_font(request->bytes, err);
    return asset_import_model(request, err);
}

asset *asset_import(const ph_import_request *request, const ph_importer *importer, ph_error *err) {
    if (!importer) return run_decoder(request, err);
    ph_bytes encoded;
    if (importer->import(importer->context, request, &encoded, err) != PH_OK) return NULL;
    return asset_decode(&encoded, err);
}

ph_status ph_asset_import(const ph_import_request *request, ph_buffer *encoded, ph_error *err) {
    ph_error cause;
    asset *imported = run_decoder(request, &cause);
    if (!imported) return ph_error_set(err, cause.code, "%s", cause.message);
    asset_encode(imported, encoded);
    asset_release(imported);
    return PH_OK;
}
