import java.util.concurrent.Callable;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;

/**
 * Usage: java Server WORK ELEMENTS REHEARSALS
 *
 * <p>Prints its version when it is ready, and then answers each byte of input with one line: 'r'
 * does the work, and 'd' gives the digest of its result.
 */
final class Server {
    /** Rehearsals take this fraction of the input, so that the JIT compiles whole methods. */
    private static final int REHEARSAL_DIVISOR = 128;

    public static void main(String[] arguments) throws Exception {
        int elements = Integer.parseInt(arguments[1]);
        rehearse(Workloads.named(arguments[0], elements / REHEARSAL_DIVISOR),
                Integer.parseInt(arguments[2]));
        serve(Workloads.named(arguments[0], elements));
    }

    private static <R> void rehearse(Workload<R> workload, int times) throws Exception {
        for (int i = 0; i < times; i++) workload.digest().applyAsDouble(inPool(workload.run()));
    }

    private static <R> void serve(Workload<R> workload) throws Exception {
        System.gc();
        System.out.println(System.getProperty("java.version"));
        R result = null;
        for (int request; (request = System.in.read()) >= 0; ) {
            if (request == 'r') {
                result = inPool(workload.run());
                System.out.println();
            } else {
                System.out.println(Double.toHexString(workload.digest().applyAsDouble(result)));
                result = null;
            }
        }
    }

    /**
     * This thread only waits, so the pool's size is the number of threads at work. A pool one
     * smaller, with this thread helping, would make Arrays.parallelSort sequential on two cores.
     */
    private static <R> R inPool(Callable<R> work) throws Exception {
        FutureTask<R> task = new FutureTask<>(work);
        ForkJoinPool.commonPool().execute(task);
        return task.get();
    }
}
