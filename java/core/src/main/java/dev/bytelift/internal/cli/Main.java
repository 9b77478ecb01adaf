package dev.bytelift.internal.cli;

import java.util.List;
import java.util.Objects;

/** What {@code java -jar bytelift.jar} runs. */
public final class Main {
    private static final String USAGE = """
            Usage: java -jar bytelift.jar COMMAND

              check     Report on every kernel in jars or folders. It needs no OpenCL. See check --help.
              devices   List the OpenCL devices and their limits.
              doctor    Check the set-up, test each device, and say what to install or change.
                        Exits with 1 when no OpenCL device works.
              version   Print the version.
            """;

    private Main() {
    }

    public static void main(String[] arguments) throws InterruptedException {
        if (arguments.length > 0 && arguments[0].equals("check")) {
            System.exit(Check.run(List.of(arguments).subList(1, arguments.length), System.out, System.err));
        }
        switch (arguments.length == 1 ? arguments[0] : "") {
            case "devices" -> System.out.print(DeviceList.text());
            case "doctor" -> System.exit(new Doctor(new Findings(System.out)).examine() ? 0 : 1);
            case "version", "--version" -> System.out.println("Bytelift " + version());
            case "help", "--help", "-h" -> System.out.print(USAGE);
            default -> {
                if (arguments.length > 0) {
                    System.err.println("error: no command is called \"" + String.join(" ", arguments) + "\"\n");
                }
                System.err.print(USAGE);
                System.exit(2);
            }
        }
    }

    static String version() {
        Module module = Main.class.getModule();
        String version = module.isNamed() ? module.getDescriptor().rawVersion().orElse(null)
                : Main.class.getPackage().getImplementationVersion();
        return Objects.requireNonNullElse(version, "of unknown version");
    }
}
