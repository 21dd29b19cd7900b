import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;

/** Timed work, and the untimed step that turns its result into the number that the C case gives. */
record Workload<R>(Callable<R> run, ToDoubleFunction<R> digest) {
    static Workload<Double> ofNumber(Callable<Double> run) {
        return new Workload<>(run, Double::doubleValue);
    }
}
