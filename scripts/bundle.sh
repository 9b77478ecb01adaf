# shellcheck shell=bash
# Packs what scripts/junit and scripts/bench need, in the same layout, with a Java runtime of its own.

bundle_runtime() {
    local modules=java.base,java.desktop,java.logging,java.management,java.xml,jdk.compiler,jdk.jfr,jdk.management
    modules+=,jdk.unsupported,jdk.zipfs
    if [[ ! -f build/bundle/jre.tar.xz || $(cat build/bundle/modules 2>/dev/null) != "$modules" ]]; then
        say "Packing a Java runtime"
        rm -rf build/bundle/jre
        "$(java_tool jlink)" --output build/bundle/jre --no-header-files --no-man-pages --strip-java-debug-attributes \
            --add-modules "$modules"
        strip --strip-debug build/bundle/jre/lib/server/libjvm.so
        tar -C build/bundle -c jre | xz -T "$JOBS" -6 >build/bundle/jre.part
        mv build/bundle/jre.part build/bundle/jre.tar.xz
        echo "$modules" >build/bundle/modules
        rm -rf build/bundle/jre
    fi
}

# Aparapi's native jar holds libraries for every platform, and is most of the bundle unless it is cut down.
bundle_peers() {
    local target=$1/build/lib/bench work=build/bundle/aparapi-jni
    mkdir -p "$target" "$work"
    cp build/lib/bench/{aparapi,bcel,gson,jna}.jar "$target"
    (cd "$work" && "$(java_tool jar)" --extract --file ../../lib/bench/aparapi-jni.jar)
    find "$work" -type f ! -name '*.class' ! -name "*$(uname -m).so" -delete
    "$(java_tool jar)" --create --file "$target/aparapi-jni.jar" -C "$work" .
    rm -rf "$work"
    mkdir -p "$1/build/lib/native"
    cp "$(system_library libclblast.so.1)" "$1/build/lib/native"
}

make_bundle() {
    local root=build/bundle/files library
    mkdir -p build/bundle
    bundle_runtime
    say "Packing the tests and the benchmark"
    rm -rf "$root"
    mkdir -p "$root"
    cp -r --parents build/dist build/lib/junit-platform-console-standalone.jar tests/java/target/test-classes \
        build/cmake/translator/library/classes build/lib/gpt2/jtokkit.jar \
        samples/target/bytelift-samples.jar bench/target/bytelift-bench.jar scripts/{common.sh,junit,bench} "$root"
    find build/cmake/tests build/cmake/bench -type f -executable \( -name '*.so' -o -path '*/bench/*' \) \
        -exec cp --parents {} "$root" \; 2>/dev/null || true
    # The command's zip library, which a bare machine lacks.
    if [[ -f build/dist/bin/bytelift ]]; then
        mkdir -p "$root/build/lib/native"
        for library in $(ldd build/dist/bin/bytelift | awk '/libzip|libfmt/ { print $3 }'); do
            cp "$library" "$root/build/lib/native"
        done
    fi
    bundle_peers "$root"
    tar -C "$root" -c . | xz -T "$JOBS" -1 >build/bundle/bytelift.tar.xz
    rm -rf "$root"
    install scripts/run-bundle build/bundle/run
    say "Copy build/bundle ($(du -sm build/bundle | cut -f1) MiB) to the other machine, and start its script 'run'"
}
