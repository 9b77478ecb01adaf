# shellcheck shell=bash
# Delivers what build_product has built.

# Sources and Javadoc are attached in the phase verify, so only these two functions pay for them.
ARTIFACTS=(-DskipTests --activate-profiles spark --projects "java/aparapi,java/maven-plugin,java/spark" --also-make)

# install_product [PREFIX]
install_product() {
    say "Installing dev.bytelift:bytelift, -aparapi, -spark and -maven-plugin in the local Maven repository"
    maven install "${ARTIFACTS[@]}"
    if (($# > 0)); then
        say "Installing the command and the C++ library under $1"
        cmake --install build/cmake --prefix "$1" >/dev/null
    fi
}

# make_packages FOLDER [LIBRARIES]: a Maven repository, the jars, and CPack's archives.
# LIBRARIES has a folder for each platform. Without it, the jar is for this machine alone.
make_packages() {
    local folder=$1 jar=java/core/target/bytelift.jar
    say "Packing $folder"
    rm -rf "$folder" java/core/target/platforms
    [[ -z ${2:-} ]] || jar=java/core/target/platforms/bytelift.jar
    maven deploy -Dmaven.install.skip "-DaltDeploymentRepository=package::file://$folder/maven" "${ARTIFACTS[@]}" \
        ${2:+"-Dbytelift.libraries=$2"}
    cp $jar java/aparapi/target/bytelift-aparapi.jar "$folder"
    BYTELIFT_JAR_FOLDER=$folder cpack --config build/cmake/CPackConfig.cmake -B "$folder" >/dev/null
    rm -rf "$folder/_CPack_Packages"
}

# pack_command PLATFORM: the command with the jars, to unpack anywhere.
pack_command() {
    local version name
    version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' build/cmake/CMakeCache.txt)
    name=bytelift-command-$version-$1
    (
        cd build/package || exit
        mkdir -p "$name/bin"
        cp "$CROSS/$1/cmake/bin/bytelift$([[ $1 != windows-* ]] || echo .exe)" "$name/bin"
        cp bytelift.jar bytelift-aparapi.jar ../../THIRD-PARTY-NOTICES.txt "$name"
        if [[ $1 == windows-* ]]; then
            cmake -E tar cf "$name.zip" --format=zip "$name"
        else
            tar --owner=0 --group=0 -czf "$name.tar.gz" "$name"
        fi
        rm -r "$name"
    )
}

# package_product [PLATFORM...]: for the usual platforms, and for these too.
package_product() {
    local platforms platform
    mapfile -t platforms < <(printf '%s\n' "${PACKAGED_PLATFORMS[@]}" "$@" | awk '!seen[$0]++')
    build_cross "${platforms[@]}"
    make_packages "$PWD/build/package" "$CROSS/libraries"
    for platform in "${platforms[@]}"; do
        pack_command "$platform"
    done
    ls build/package
}
