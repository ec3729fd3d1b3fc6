playhead_add_tests(LIBRARIES test_render meshoptimizer::meshoptimizer)
target_sources(model_gltf_test PRIVATE draco_encoder.cpp)
target_link_libraries(model_gltf_test PRIVATE draco::draco)
