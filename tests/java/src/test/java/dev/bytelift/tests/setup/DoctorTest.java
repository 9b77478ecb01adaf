package dev.bytelift.tests.setup;

import static dev.bytelift.tests.setup.Command.JAR;
import static dev.bytelift.tests.setup.Command.JAVA;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bytelift.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands of the jar, on this machine and on broken ones made of files. */
class DoctorTest {
    @TempDir
    private Path folder;

    private Command withDriversFromFolder(Command command) {
        return command.env("OCL_ICD_VENDORS", folder).env("OCL_ICD_FILENAMES", "");
    }

    private void write(String file, String text) throws IOException {
        Files.createDirectories(folder.resolve(file).getParent());
        Files.writeString(folder.resolve(file), text);
    }

    @Test
    void devicesListsEachWithItsLimits() throws Exception {
        Device device = Device.getDefault();
        new Command(JAVA, "-Dbytelift.device=" + device.getIndex(), "-jar", JAR, "devices").expect(0,
                device.getIndex() + ": " + device.getName() + " (default)", device.getMaxWorkGroupSize() + " items",
                "local memory", "JVM threads");
        withDriversFromFolder(new Command(JAVA, "-jar", JAR, "devices")).expect(0, "JVM threads (default)",
                "no OpenCL device");
    }

    @Test
    void anUnknownCommandGetsTheUsage() throws Exception {
        new Command(JAVA, "-jar", JAR, "nurse").expect(2, "no command is called \"nurse\"", "doctor");
    }

    @Test
    void aWorkingDevicePassesAndBadSettingsAreNamed() throws Exception {
        new Command(JAVA, "-Xcheck:jni", "-Dbytelift.fallback=maybe", "-jar", JAR, "doctor")
                .env("BYTELIFT_DEVICE", "abacus").expect(0, "passes the self-test", "libOpenCL.so", "-Xcheck:jni",
                        "bytelift.fallback must be true or false", "bytelift.device=abacus matches no device",
                        "The OpenCL devices are [0] ");
    }

    @Test
    void aMisspeltSettingIsNamed() throws Exception {
        withDriversFromFolder(new Command(JAVA, "-Dbytelift.fastmath=true", "-Dbytelift.zeroCopy=true", "-jar", JAR,
                "doctor")).env("BYTELIFT_DEVISE", "gpu").env("BYTELIFT_FAST_MATH", "false").expect(1,
                        "bytelift.fastmath=true is set, but no setting has that name", "bytelift.fastMath,",
                        "BYTELIFT_DEVISE=gpu is set, but no", "bytelift.zeroCopy=true is set" + System.lineSeparator(),
                        "BYTELIFT_FAST_MATH=false is set" + System.lineSeparator());
    }

    @Test
    void withoutADriverItFailsAndSaysWhatToInstall() throws Exception {
        withDriversFromFolder(new Command(JAVA, "-jar", JAR, "doctor")).expect(1, "holds no ICD file",
                "No OpenCL device works", "nvidia-opencl-icd", "rocm-opencl", "intel-opencl-icd", "pocl-opencl-icd");
    }

    @Test
    void eachBadIcdFileGetsItsReason() throws Exception {
        write("empty.icd", "\n");
        write("gone.icd", "libgone.so.1\n");
        write("libdamaged.so", "not a library".repeat(100));
        write("damaged.icd", folder.resolve("libdamaged.so") + "\n");
        withDriversFromFolder(new Command(JAVA, "-jar", JAR, "doctor")).expect(1, "empty.icd is empty",
                "names libgone.so.1, which is not installed", "libdamaged.so, which does not load", "invalid ELF");
    }

    @Test
    void anUnregisteredNvidiaDriverIsNoticed() throws Exception {
        write("libnvidia-opencl.so.1", "");
        withDriversFromFolder(new Command(JAVA, "-jar", JAR, "doctor")).env("LD_LIBRARY_PATH", folder)
                .expect(1, "echo libnvidia-opencl.so.1 > /etc/OpenCL/vendors/nvidia.icd");
    }

    @Test
    void aDamagedLoaderIsNamed() throws Exception {
        write("libOpenCL.so.1", "");
        new Command(JAVA, "-jar", JAR, "doctor").env("LD_LIBRARY_PATH", folder).expect(1, "ocl-icd-libopencl1");
    }

    @Test
    void aDeviceThatCannotCompileFailsTheSelfTest() throws Exception {
        new Command(JAVA, "-jar", JAR, "doctor").env("BYTELIFT_TEST_LAYER", "rejectSource=1")
                .env("OPENCL_LAYERS", Command.BUILD.resolve("cmake/tests/runtime/libbytelift_test_layer.so"))
                .expect(1, "fails the self-test", "No OpenCL device works");
    }

    @Test
    void aCardWithoutItsDriverOrItsPermissionsIsNoticed() throws Exception {
        write("sys/bus/pci/devices/card/class", "0x030000\n");
        write("sys/bus/pci/devices/card/vendor", "0x1002\n");
        write("sys/bus/pci/devices/network/class", "0x020000\n");
        write("sys/bus/pci/devices/network/vendor", "0x8086\n");
        write("dev/dri/renderD128", "");
        Path node = folder.resolve("dev/dri/renderD128");
        Files.setPosixFilePermissions(node, PosixFilePermissions.fromString("r--------"));
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        String root = "-Dbytelift.doctor.root=" + folder;
        Path jar = Files.copy(JAR, folder.resolve("bytelift.jar"));
        Command doctor = new Command(JAVA, root, "-jar", jar, "doctor");
        if (Files.isWritable(node)) {
            // Nothing is closed to root.
            assumeTrue(new Command("setpriv", "--reuid=65534", JAVA, "-version").works(), "no other user to run as");
            doctor = new Command("setpriv", "--reuid=65534", JAVA, root, "-jar", jar, "doctor");
        }
        String output = withDriversFromFolder(doctor).expect(1, "an AMD GPU is present, but OpenCL does not see it",
                "dev/kfd is missing", "may not use " + node, "AMD GPU, found here");
        assertFalse(output.contains("Intel GPU is present"), output);
    }
}
