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
    use_compiler_cache
    local launcher=CMAKE_CXX_COMPILER_LAUNCHER:STRING=${CMAKE_CXX_COMPILER_LAUNCHER:-}
    if [[ -f build/cmake/build.ninja ]] && grep -qxF "$launcher" build/cmake/CMakeCache.txt; then
        return
    fi
    JAVA_HOME=$(default_jdk) cmake -S . -B build/cmake -G Ninja --log-level=WARNING "-D$launcher"
}

# build_native TARGET...
build_native() {
    say "Building the C++"
    configure_native
    cmake --build build/cmake --parallel "$JOBS" --target "$@"
}

# java_inputs MODULE,MODULE...: changes when Maven has work to do, other than packing the native library.
java_inputs() {
    local modules
    IFS=, read -ra modules <<<"$1"
    {
        default_jdk
        find pom.xml .mvn THIRD-PARTY-NOTICES.txt java samples "${modules[@]}" -name spark -prune \
            -o -name target -prune -print -o -type f -printf '%p %s %T@\n' | sort
    } | cksum
}

# Fails if Maven has left no jar to put it in.
refresh_native_library() {
    local built=build/cmake/jni/libbytelift_jni.so jar=java/core/target/bytelift.jar classes=java/core/target/classes
    local packed
    packed=$(find $classes -name "${built##*/}" -printf '%P\n' 2>/dev/null)
    [[ -n $packed && -f $jar ]] || return
    if [[ $built -nt $jar ]]; then
        cp $built "$classes/$packed" && "$(java_tool jar)" --update --file $jar -C $classes "$packed"
    fi
}

# build_java MODULE,MODULE...
build_java() {
    local stamp=build/java-inputs/${1//\//-}
    if [[ ! -f $stamp || $(<"$stamp") != "$(java_inputs "$1")" ]] || ! refresh_native_library; then
        say "Building the Java"
        mkdir -p build/java-inputs {java/core,java/aparapi,java/maven-plugin,samples,bench,tests/java}/target
        rm -f "$stamp"
        java_inputs "$1" >"$stamp.part"
        maven package -DskipTests --projects "$1" --also-make
        mv "$stamp.part" "$stamp"
    fi
    mkdir -p build/dist/bin
    cp java/core/target/bytelift.jar java/aparapi/target/bytelift-aparapi.jar THIRD-PARTY-NOTICES.txt build/dist/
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
    build_native product bytelift_test_layer bytelift_floors bytelift_algorithm_peers
    build_java java/aparapi,bench
}

build_everything() {
    build_native all
    build_java bench,tests/java
}
