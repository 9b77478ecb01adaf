# scripts/platforms preloads this into Wine.
add_library(bytelift_wine_signals MODULE EXCLUDE_FROM_ALL wine_signals.cpp)
target_link_libraries(bytelift_wine_signals PRIVATE ${CMAKE_DL_LIBS})
