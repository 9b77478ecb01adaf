# shellcheck shell=bash
# CMake builds the C++ in build/cmake. Maven then packs the native library into the jar.

maven() {
    JAVA_HOME=$(default_jdk) MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djansi.noreset=true ${MAVEN_OPTS:-}" \
        mvn --quiet -Dstyle.color=never "$@"
}

# With paths taken relative to the checkout, all clones share their objects.
use_compiler_cache() {
    if command -v ccache >/dev/null; then
        export CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER:-env;CCACHE_BASEDIR=$PWD;ccache}
    fi
}

configure_native() {
    [[ -n $(default_jdk) ]] || fail "no JDK of release 17 or later was found. Install one, or set JAVA_HOME."
    if [[ -f build/cmake/build.ninja || -f build/cmake/Makefile ]]; then
        return
    fi
    use_compiler_cache
    JAVA_HOME=$(default_jdk) cmake -S . -B build/cmake -G Ninja --log-level=WARNING
}

# build_native TARGET...
build_native() {
    say "Building the C++"
    configure_native
    cmake --build build/cmake --parallel "$JOBS" --target "$@"
}

# build_java MODULE,MODULE...
build_java() {
    say "Building the Java"
    maven package -DskipTests --projects "$1" --also-make
    mkdir -p build/dist/bin
    cp java/core/target/bytelift.jar java/aparapi/target/bytelift-aparapi.jar build/dist/
    if [[ -f build/cmake/bin/bytelift ]]; then
        install build/cmake/bin/bytelift build/dist/bin/
    fi
}

build_product() {
    build_native product
    build_java java/aparapi,samples
    say "Built build/dist"
}

build_bench() {
    build_native product bytelift_floors bytelift_algorithm_peers
    build_java java/aparapi,bench
}

build_everything() {
    build_native all
    build_java bench,tests/java
}
