package dev.bytelift.bench;

import dev.bytelift.bench.applications.Application;
import dev.bytelift.bench.opencl.Rig;
import dev.bytelift.bench.programs.Suite;
import dev.bytelift.bench.workloads.Catalogue;
import dev.bytelift.bench.workloads.Workload;
import java.util.List;

/** The JVM of one contender. It prints a result for each workload that it is given. */
public final class Runner {
    private Runner() {
    }

    /**
     * Takes the contender, the device's name, whether to use a GPU's sizes, whether to use a GPU's floors, the seconds
     * to spend on samples and at most on warming up, and the workloads.
     */
    public static void main(String[] arguments) {
        Contender contender = Contender.valueOf(arguments[0]);
        boolean gpuSizes = Boolean.parseBoolean(arguments[2]);
        Rig rig = contender.callsTheDriver()
                ? new Rig(arguments[1], Boolean.parseBoolean(arguments[3]), contender.isExact()) : null;
        for (String name : List.of(arguments).subList(6, arguments.length)) {
            Measurement measurement = new Measurement(contender, arguments[1], Double.parseDouble(arguments[4]),
                    Double.parseDouble(arguments[5]));
            System.out.println(measure(name, gpuSizes, measurement, rig).encode());
        }
        // Aparapi may leave threads behind.
        System.exit(0);
    }

    private static Result measure(String name, boolean gpuSizes, Measurement measurement, Rig rig) {
        Suite.Entry entry = Suites.programs().get(name);
        if (entry != null) {
            Suite.Scale scale = gpuSizes ? Suite.Scale.GPU : Suite.Scale.CPU;
            return measurement.result(name, entry.describe(scale),
                    () -> new ProgramTimer(measurement, entry.create(scale)).measure());
        }
        if (Suites.isApplication(name)) {
            Application application = Application.all(gpuSizes).get(name).get();
            return measurement.result(name, application.describe(),
                    new ApplicationTimer(measurement, application)::measure);
        }
        boolean once = name.equals(Catalogue.FIRST);
        Workload workload = Catalogue.workloads(gpuSizes).get(name).get();
        return measurement.result(name, once ? "discovery to first result" : workload.describe(),
                () -> new WorkloadTimer(measurement, workload, once).measure(rig));
    }
}
