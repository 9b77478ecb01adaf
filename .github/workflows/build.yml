# Builds and tests on each system, then assembles one jar from the libraries that passed.
name: Build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Zig builds the libraries that ship for Linux and Windows, since those must load on old systems too.
  linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: ./dev test
      - run: ./dev package
      - uses: actions/upload-artifact@v4
        with:
          name: libraries-cross
          path: build/cross/libraries
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/package

  linux-arm64:
    runs-on: ubuntu-24.04-arm
    steps:
      - uses: actions/checkout@v4
      - run: ./dev test native language runtime aparapi

  windows:
    needs: linux
    runs-on: windows-2022
    env:
      TESTS: dev.bytelift.tests.language.**.*Test,dev.bytelift.tests.runtime.*Test,dev.bytelift.tests.aparapi.*Test
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - uses: msys2/setup-msys2@v2
        with:
          msystem: clang64
          pacboy: clang:p cmake:p ninja:p fmt:p cli11:p nlohmann-json:p libzip:p opencl-headers:p opencl-clhpp:p
      - name: Build the C++
        shell: msys2 {0}
        run: |
          cmake -S . -B build/cmake -G Ninja -DBYTELIFT_WERROR=OFF
          cmake --build build/cmake --target product
      - name: Install OpenCL for the CPU
        run: |
          $runtime = "$env:RUNNER_TEMP\opencl\Library\bin"
          & "$env:CONDA\Scripts\conda" create --yes --prefix "$env:RUNNER_TEMP\opencl" --override-channels `
            --channel conda-forge intel-opencl-rt khronos-opencl-icd-loader
          Copy-Item "$runtime\OpenCL.dll" "$env:JAVA_HOME\bin"
          $driver = (Get-ChildItem -Recurse "$env:RUNNER_TEMP\opencl" -Filter intelocl64.dll)[0].FullName
          reg add HKLM\SOFTWARE\Khronos\OpenCL\Vendors /v $driver /t REG_DWORD /d 0 /f
          Add-Content $env:GITHUB_PATH $runtime
      - name: Test the library that was built here
        shell: bash
        run: mvn package -Dtest="$TESTS" -Dsurefire.failIfNoSpecifiedTests=false
      - uses: actions/download-artifact@v4
        with:
          name: libraries-cross
          path: build/libraries
      - name: Test the library that ships
        shell: bash
        run: |
          mvn package -Dbytelift.libraries="$GITHUB_WORKSPACE/build/libraries" -Dtest="$TESTS" \
            -Dsurefire.failIfNoSpecifiedTests=false

  macos:
    strategy:
      matrix:
        include:
          - {runner: macos-15, platform: macos-aarch64}
          - {runner: macos-15-intel, platform: macos-x86_64}
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - run: brew install ninja fmt cli11 nlohmann-json libzip
      - run: brew install opencl-headers opencl-clhpp-headers opencl-icd-loader pocl
      - name: Build the C++
        run: |
          cmake -S . -B build/cmake -G Ninja -DBYTELIFT_WERROR=OFF -DCMAKE_OSX_DEPLOYMENT_TARGET=11.0 \
            -DCMAKE_CXX_FLAGS="-isystem $(brew --prefix opencl-headers)/include" \
            -DCMAKE_PREFIX_PATH="$(brew --prefix opencl-clhpp-headers)"
          cmake --build build/cmake --target product
      # These machines have no GPU for Apple's OpenCL, so Khronos's loader is put before it, with PoCL.
      # The system hides that setting from shell scripts such as mvn.
      - name: Test
        run: |
          mvn package -DskipTests
          class_path=tests/java/target/test-classes:java/core/target/bytelift.jar
          class_path+=:java/aparapi/target/bytelift-aparapi.jar:samples/target/bytelift-samples.jar
          OCL_ICD_VENDORS="$(brew --prefix)/etc/OpenCL/vendors" \
            DYLD_INSERT_LIBRARIES="$(brew --prefix opencl-icd-loader)/lib/libOpenCL.dylib" \
            "$JAVA_HOME/bin/java" -ea -XX:-OmitStackTraceInFastThrow -Dbytelift.fallback=false \
            -Dbytelift.test.build="$PWD/build" -cp "$class_path:build/lib/junit-platform-console-standalone.jar" \
            org.junit.platform.console.ConsoleLauncher execute --fail-if-no-tests \
            --select-package=dev.bytelift.tests.{language,runtime,aparapi}
      - run: mkdir -p libraries/${{ matrix.platform }} && cp build/cmake/jni/*.dylib libraries/${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: libraries-${{ matrix.platform }}
          path: libraries

  jar:
    needs: [linux, linux-arm64, windows, macos]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - uses: actions/download-artifact@v4
        with:
          pattern: libraries-*
          merge-multiple: true
          path: build/libraries
      - run: mvn package --projects java/core -Dbytelift.libraries="$PWD/build/libraries"
      - uses: actions/upload-artifact@v4
        with:
          name: bytelift.jar
          path: java/core/target/platforms/bytelift.jar
