# shellcheck shell=bash
# Builds the native library and the command for other platforms, in build/cross. Zig's Clang is the one compiler for
# all of them: it brings each system's headers, links against an old glibc, and links its C++ library statically.

PACKAGED_PLATFORMS=(linux-x86_64 linux-aarch64 windows-x86_64)
ZIG_VERSION=0.14.1
CROSS=$PWD/build/cross

# Zig's name for a platform, then CMake's for its system.
cross_target() {
    case $1 in
    linux-x86_64 | linux-aarch64) echo "${1#*-}-linux-gnu.2.28 Linux" ;;
    windows-x86_64) echo "x86_64-windows-gnu Windows" ;;
    macos-x86_64 | macos-aarch64) echo "${1#*-}-macos.11.0 Darwin" ;;
    *) fail "no platform is called $1. There are: ${PACKAGED_PLATFORMS[*]} macos-x86_64 macos-aarch64" ;;
    esac
}

fetch_zig() {
    local folder=$CROSS/zig-$ZIG_VERSION
    [[ ! -d $folder ]] || return 0
    say "Fetching Zig $ZIG_VERSION"
    rm -rf "$folder.part"
    PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --disable-pip-version-check --no-compile \
        --target "$folder.part" "ziglang==$ZIG_VERSION"
    mv "$folder.part" "$folder"
}

# The command reads jars with libzip, which the distribution has built only for itself.
fetch_zip_sources() {
    local folder=$CROSS/sources package
    [[ ! -f $folder/complete ]] || return 0
    say "Fetching the sources of libzip and zlib"
    rm -rf "$folder"
    {
        apt_origin deb-src libzip-dev
        apt_origin deb-src zlib1g-dev
    } | sort -u | start_own_apt "$folder/apt"
    for package in libzip zlib; do
        (cd "$folder/apt" && own_apt . source --download-only $package >/dev/null)
        dpkg-source --extract --no-copy "$folder/apt/${package}_"*.dsc "$folder/$package" >/dev/null 2>&1 ||
            fail "cannot unpack the sources of $package in $folder/apt"
    done
    rm -rf "$folder/apt"
    touch "$folder/complete"
}

# write_zig_tool FILE ARGUMENTS. The path is relative, so that ccache sees one compiler in every clone.
write_zig_tool() {
    # shellcheck disable=SC2016 # The tool expands these.
    printf '#!/bin/sh\nexec "${0%%/*}/../../../zig-%s/ziglang/zig" %s "$@"\n' "$ZIG_VERSION" "$2" >"$1"
    chmod +x "$1"
}

# cross_cmake PLATFORM SOURCES NAME [OPTION...]
cross_cmake() {
    local target
    target=$(cross_target "$1")
    cmake -S "$2" -B "$CROSS/$1/$3" -G Ninja --log-level=ERROR -Wno-dev -Wno-deprecated --no-warn-unused-cli \
        --toolchain "$PWD/cmake/Zig.cmake" "-DCMAKE_SYSTEM_NAME=${target#* }" "-DCMAKE_SYSTEM_PROCESSOR=${1#*-}" \
        -DCMAKE_BUILD_TYPE=Release "${@:4}" >/dev/null
}

# The system's own include folder also holds its C library, so the header-only libraries get a folder without it.
link_headers() {
    local root=$1 name target
    for name in CL CLI fmt nlohmann; do
        ln -s /usr/include/$name "$root/include/"
    done
    for target in CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json; do
        name=${target%%:*}
        mkdir -p "$root/lib/cmake/$name"
        printf 'add_library(%s INTERFACE IMPORTED)\ntarget_include_directories(%s INTERFACE "%s")\n' \
            $target $target "$root/include" >"$root/lib/cmake/$name/${name}Config.cmake"
    done
}

build_zip() {
    local root=$CROSS/$1/root zlib=$CROSS/sources/zlib part
    for part in adler32 crc32 deflate inffast inflate inftrees trees zutil; do
        "$root/bin/cc" -O2 -w -c "$zlib/$part.c" -o "$root/lib/$part.o"
    done
    "$root/bin/ar" rcs "$root/lib/libz.a" "$root"/lib/*.o
    rm "$root"/lib/*.o
    cp "$zlib"/{zlib,zconf}.h "$root/include"
    cross_cmake "$1" "$CROSS/sources/libzip" libzip "-DCMAKE_INSTALL_PREFIX=$root" -DCMAKE_INSTALL_LIBDIR=lib \
        "-DCMAKE_C_FLAGS=-w -Wno-incompatible-function-pointer-types" -DCMAKE_C_FLAGS_RELEASE=-DNDEBUG \
        -DBUILD_{SHARED_LIBS,TOOLS,REGRESS,EXAMPLES,DOC}=OFF \
        -DENABLE_{COMMONCRYPTO,GNUTLS,MBEDTLS,OPENSSL,WINDOWS_CRYPTO,BZIP2,LZMA,ZSTD}=OFF
    cmake --build "$CROSS/$1/libzip" --parallel "$JOBS" --target install >"$CROSS/$1/libzip.log" ||
        fail "cannot build libzip: $(<"$CROSS/$1/libzip.log")"
}

# Zig would link its own memcpy and memset, which are less than half as fast as the system's.
import_memory_functions() {
    local root=$CROSS/$1/root
    case $1 in
    linux-*) "$root/bin/cc" -O2 -fno-builtin -c cmake/glibc_memory.c -o "$root/lib/memory.o" ;;
    windows-*)
        printf '%s\n' 'LIBRARY ucrtbase.dll' EXPORTS memcmp memcpy memmove memset >"$root/lib/memory.def"
        "$root/bin/dlltool" -m i386:x86-64 -d "$root/lib/memory.def" -l "$root/lib/memory.lib"
        ;;
    esac
}

# The compilers and libraries for one platform.
prepare_root() {
    local root=$CROSS/$1/root stamp=$CROSS/$1/root/complete-$ZIG_VERSION target tool
    [[ ! -f $stamp ]] || return 0
    say "Preparing the compiler and libzip for $1"
    target=$(cross_target "$1")
    rm -rf "${CROSS:?}/$1"
    mkdir -p "$root"/{bin,include,lib}
    for tool in cc c++; do
        # Zig builds its C and C++ libraries anew for each mix of the first three options, so even CMake's probes get
        # them. It would also add a sanitizer to what is not optimised.
        write_zig_tool "$root/bin/$tool" "$tool -target ${target% *} -O1 -fPIC -s -fno-sanitize=undefined"
    done
    for tool in ar dlltool ranlib rc; do
        write_zig_tool "$root/bin/$tool" $tool
    done
    link_headers "$root"
    build_zip "$1"
    import_memory_functions "$1"
    touch "$stamp"
}

# build_cross PLATFORM...: gathers the libraries in build/cross/libraries, as the jar holds them.
build_cross() {
    local platform
    for platform in "$@"; do
        cross_target "$platform" >/dev/null
    done
    fetch_zig
    fetch_zip_sources
    use_compiler_cache
    rm -rf "$CROSS/libraries"
    for platform in "$@"; do
        prepare_root "$platform"
        say "Building the C++ for $platform"
        [[ -f $CROSS/$platform/cmake/build.ninja ]] ||
            JAVA_HOME=$(default_jdk) cross_cmake "$platform" . cmake \
                "-DZIP_LIBRARY=$CROSS/$platform/root/lib/libzip.a;$CROSS/$platform/root/lib/libz.a"
        CCACHE_COMPILERCHECK=content CCACHE_COMPILERTYPE=clang CCACHE_DEPEND=1 \
            cmake --build "$CROSS/$platform/cmake" --parallel "$JOBS" --target product
        mkdir -p "$CROSS/libraries/$platform"
        find "$CROSS/$platform/cmake/jni" -maxdepth 1 \( -name '*.so' -o -name '*.dll' -o -name '*.dylib' \) \
            -exec cp {} "$CROSS/libraries/$platform" \;
    done
}
