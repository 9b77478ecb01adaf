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

make_packages() {
    say "Packing build/package"
    rm -rf build/package
    maven deploy -Dmaven.install.skip "-DaltDeploymentRepository=package::file://$PWD/build/package/maven" \
        "${ARTIFACTS[@]}"
    cpack --config build/cmake/CPackConfig.cmake -B build/package >/dev/null
    rm -rf build/package/_CPack_Packages
    ls build/package
}
