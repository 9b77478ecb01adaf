package dev.bytelift.internal.cli;

import java.util.List;

/** On Linux the loader is a package of its own, files name the drivers, and these need device nodes. */
record LinuxMachine(Findings findings) implements Machine {
    @Override
    public void nameLoader() {
        Libraries.loaded("libOpenCL.so").ifPresent(path -> findings.ok("the loader is " + path));
    }

    @Override
    public void checkDrivers() {
        DriverCheck.run(findings);
    }

    @Override
    public List<Vendor> checkHardware(List<Vendor> served) {
        return new HardwareCheck(findings).run(served);
    }

    @Override
    public String whatToInstall(Vendor vendor) {
        return switch (vendor) {
            case NVIDIA -> """
                    NVIDIA's own driver includes OpenCL; nouveau does not.
                    Debian: apt install nvidia-driver nvidia-opencl-icd    Ubuntu: ubuntu-drivers install
                    Docker: run with --gpus all and NVIDIA_DRIVER_CAPABILITIES=compute,utility""";
            case AMD -> """
                    ROCm's OpenCL runtime, and membership of the groups render and video.
                    From AMD's repository: apt install rocm-opencl-runtime    Fedora: dnf install rocm-opencl
                    Docker: run with --device /dev/kfd --device /dev/dri""";
            case INTEL -> """
                    Intel's compute runtime, and membership of the group render.
                    Debian, Ubuntu: apt install intel-opencl-icd    Fedora: dnf install intel-compute-runtime
                    Docker: run with --device /dev/dri""";
            case CPU -> """
                    PoCL, which runs kernels on all cores with vector instructions.
                    Debian, Ubuntu: apt install pocl-opencl-icd    Fedora: dnf install pocl""";
        };
    }
}
