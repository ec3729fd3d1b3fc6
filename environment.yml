# Every library that Playhead, its tests and its benchmarks link. `make` installs them into .deps/.
name: playhead
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cmake=4.4.4
  - ninja=1.13.2
  - pkg-config=0.29.2
  - jolt-physics=5.5.0
  - imgui=1.92.8
  - sdl2=2.32.56
  - libgl-devel=1.7.0
  - xorg-libxtst=1.2.6
  - tomlplusplus=3.3.0
  - assimp=6.0.5
  - draco=1.5.7
  - meshoptimizer=1.0.1
  - libsndfile=1.2.2
  - mpg123=1.33.7
  - libpng=1.6.59
  - libjpeg-turbo=3.2.0
  - freetype=2.14.3
  - libharfbuzz-devel=14.6.0
  - fribidi=1.0.17
  - font-ttf-ubuntu=0.83
  - font-ttf-dejavu-sans-mono=2.37
  - jansson=2.15.0
  - libuv=1.52.1
  - xxhash=0.8.3
  - zstd=1.5.7
  - zlib
  - expat=2.8.5
  - elfutils=0.194
  - cmocka=2.0.1
  - entt=3.16.0
  - lua=5.4.8
