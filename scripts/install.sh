# shellcheck shell=bash
# Installs the Debian or Ubuntu packages that a command needs and the machine lacks.

# A word "program:package" is satisfied by that program on the PATH, wherever it came from.
packages_for() {
    case $1 in
    build)
        echo c++:g++ cmake:cmake ninja:ninja-build mvn:maven ocl-icd-opencl-dev opencl-clhpp-headers libfmt-dev \
            doctest-dev libcli11-dev nlohmann-json3-dev libzip-dev
        # The default JDK is older than 17 on Ubuntu 22.04, and 17 is gone from Debian 13.
        [[ -n $(default_jdk) ]] || first_available openjdk-17-jdk-headless default-jdk-headless
        ;;
    device) compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null || echo pocl-opencl-icd ;;
    test)
        echo pocl-opencl-icd ccache:ccache git:git
        # Debian 13 has no Oclgrind, and the tests that use it are then skipped.
        first_available oclgrind:oclgrind ''
        ;;
    lint)
        echo clang-tidy:clang-tidy shellcheck:shellcheck libboost-dev
        first_available clang-format-14:clang-format-14 clang-format:clang-format
        ;;
    bench) echo libclblast1 libboost-dev ;;
    fuzz) echo clang++:clang time "$(first_available libclang-rt-dev '')" ;;
    cross)
        echo ccache:ccache dpkg-source:dpkg-dev
        python3 -m pip --version >/dev/null 2>&1 || echo python3-pip
        ;;
    platforms) echo wine wine64 qemu-aarch64:qemu-user patchelf:patchelf ;;
    next-java) echo patchelf:patchelf ;;
    # Mesa looks for its built-in functions and headers where these put them.
    rusticl) echo libclang-common-19-dev "$(first_available libclc-15 libclc-19)" ;;
    bundle) echo xz:xz-utils strip:binutils ;;
    esac
}

# The first word if this release of the distribution has its package, else the second.
first_available() {
    if [[ $(LC_ALL=C apt-cache policy "${1#*:}" 2>/dev/null) =~ Candidate:\ [0-9] ]]; then
        echo "$1"
    else
        echo "$2"
    fi
}

missing_packages() {
    local purpose word
    for purpose in "$@"; do
        for word in $(packages_for "$purpose"); do
            if [[ $word == *:* ]]; then
                command -v "${word%%:*}" >/dev/null || echo "${word#*:}"
            elif [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$word" 2>/dev/null) != installed* ]]; then
                echo "$word"
            fi
        done
    done | sort -u
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        fail "there is no sudo. Run this as root, then try again: $*"
    fi
}

install_for() {
    local missing
    mapfile -t missing < <(missing_packages "$@")
    if ((${#missing[@]} == 0)); then
        return
    fi
    if ! command -v apt-get >/dev/null; then
        say "No apt-get here, so nothing is installed. Bytelift needs the equivalents of: ${missing[*]}"
        return
    fi
    say "Missing: ${missing[*]}"
    as_root apt-get update -qq || say "Could not refresh every package list; trying with those at hand"
    # Some choices depend on the package lists.
    mapfile -t missing < <(missing_packages "$@")
    say "Installing ${missing[*]}"
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# apt_origin TYPE PACKAGE: a line for sources.list that names where the system gets a package from.
apt_origin() {
    local line
    [[ -n $(apt-cache madison "$2") ]] || as_root apt-get update -qq >&2 || true
    line=$(apt-cache madison "$2" | awk '$NF == "Packages" { line = $5 " " $6 } END { print line }')
    [[ -n $line ]] || fail "apt knows no source of $2. This needs Debian or Ubuntu."
    echo "$1 ${line%/*} ${line##*/}"
}

# own_apt FOLDER ARGUMENT...: apt-get with lists of its own, as on a system that has nothing installed.
own_apt() {
    local folder
    folder=$(realpath "$1")
    apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=- \
        -o "Dir::State::Lists=$folder/lists" -o Dir::State::Status=/dev/null -o "Dir::Cache=$folder/cache" \
        -o Dir::Cache::Archives=archives -o Debug::NoLocking=true -o "APT::Sandbox::User=$(id -un)" "${@:2}"
}

# start_own_apt FOLDER [OPTION...]: takes the lines of sources.list on standard input.
start_own_apt() {
    mkdir -p "$1"/{lists,cache/archives}/partial
    cat >"$1/sources.list"
    own_apt "$@" update
}
