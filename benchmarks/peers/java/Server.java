import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.Callable;

/**
 * Usage: java Server WORK ELEMENTS REHEARSALS
 *
 * <p>Prints its version when it is ready, and then answers each byte of input with one line: 'r'
 * does the work, and 'd' gives the digest of its result.
 */
final class Server {
    /** Rehearsals take this fraction of the input, so that the JIT compiles whole methods. */
    private static final int REHEARSAL_DIVISOR = 128;

    private static final Timer WATCH = new Timer(true);

    public static void main(String[] arguments) throws Exception {
        int elements = Integer.parseInt(arguments[1]);
        rehearse(Workloads.named(arguments[0], elements / REHEARSAL_DIVISOR),
                Integer.parseInt(arguments[2]));
        serve(Workloads.named(arguments[0], elements));
    }

    private static <R> void rehearse(Workload<R> workload, int times) throws Exception {
        for (int i = 0; i < times; i++) workload.digest().applyAsDouble(watched(workload.run()));
    }

    private static <R> void serve(Workload<R> workload) throws Exception {
        System.gc();
        System.out.println(System.getProperty("java.version"));
        R result = null;
        for (int request; (request = System.in.read()) >= 0; ) {
            if (request == 'r') {
                result = watched(workload.run());
                System.out.println();
            } else {
                System.out.println(Double.toHexString(workload.digest().applyAsDouble(result)));
                result = null;
            }
        }
    }

    /** A pool of JDK 17 has been seen to spin without end in Arrays.parallelSort. */
    private static <R> R watched(Callable<R> work) throws Exception {
        TimerTask giveUp = new TimerTask() {
            @Override
            public void run() {
                System.err.println("Java has not finished one run in two minutes");
                Runtime.getRuntime().halt(1);
            }
        };
        WATCH.schedule(giveUp, 120_000);
        R result = work.call();
        giveUp.cancel();
        return result;
    }
}
