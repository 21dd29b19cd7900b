import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.groupingByConcurrent;
import static java.util.stream.Collectors.summingDouble;

import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.Map;
import java.util.stream.Collector;
import java.util.stream.IntStream;

/** The cases that Java's library can also do, as its users would write them. */
final class Workloads {
    private static final int BINS = 256;

    /** A work is a name, and for some a space and an argument. */
    static Workload<?> named(String work, int n) {
        String[] words = work.split(" ");
        return switch (words[0]) {
            case "sum" -> sum(Data.uniform(n, 1));
            case "sum-i32" -> sumOfInts(Data.uniform(n, 1));
            case "filter-square" -> filterSquare(Data.uniform(n, 1), Double.parseDouble(words[1]));
            case "products" -> products(Data.uniform(n, 1), Data.uniform(n, 2));
            case "summary" -> summary(Data.uniform(n, 1));
            case "histogram" -> histogram(Data.uniform(n, 1));
            case "filter" -> filter(Data.uniform(n, 1));
            case "find-first" -> findFirst(Data.uniform(n, 1));
            case "sort" -> sort(Data.shaped(n, words[1]));
            case "sort-key" -> sortBy(Data.uniform(n, 1), Comparator.comparingDouble(x -> x));
            case "sort-comparator" -> sortBy(Data.uniform(n, 1), Double::compare);
            case "distinct" -> distinct(Data.repeats(n, n / 16));
            case "group-few" -> group(Data.rows(n, 1000, 1),
                    groupingBy(Data.Row::key, summingDouble(Data.Row::value)));
            case "group-many" -> group(Data.rows(n, n / 16, Data.GOLDEN),
                    groupingByConcurrent(Data.Row::key, summingDouble(Data.Row::value)));
            case "prefix-sum" -> prefixSum(Data.uniform(n, 1));
            default -> throw new IllegalArgumentException("no work is called " + work);
        };
    }

    private static Workload<Double> sum(double[] x) {
        return Workload.ofNumber(() -> Arrays.stream(x).parallel().sum());
    }

    private static Workload<Double> sumOfInts(double[] draws) {
        int[] x = Arrays.stream(draws).mapToInt(u -> (int) ((u - 0.5) * 0x1p31)).toArray();
        return Workload.ofNumber(() -> (double) Arrays.stream(x).parallel().asLongStream().sum());
    }

    private static Workload<Double> filterSquare(double[] x, double limit) {
        return Workload.ofNumber(
                () -> Arrays.stream(x).parallel().filter(v -> v > limit).map(v -> v * v).sum());
    }

    private static Workload<Double> products(double[] x, double[] y) {
        return Workload.ofNumber(
                () -> IntStream.range(0, x.length).parallel().mapToDouble(i -> x[i] * y[i]).sum());
    }

    private static Workload<DoubleSummaryStatistics> summary(double[] x) {
        return new Workload<>(() -> Arrays.stream(x).parallel().summaryStatistics(),
                DoubleSummaryStatistics::getSum);
    }

    private static Workload<long[]> histogram(double[] x) {
        return new Workload<>(
                () -> Arrays.stream(x).parallel().collect(
                        () -> new long[BINS],
                        (counts, v) -> counts[(int) (v * BINS)]++,
                        (left, right) -> Arrays.setAll(left, i -> left[i] + right[i])),
                Data::digestCounts);
    }

    private static Workload<double[]> filter(double[] x) {
        return new Workload<>(() -> Arrays.stream(x).parallel().filter(v -> v > 0.5).toArray(),
                Data::digestInOrder);
    }

    private static Workload<Double> findFirst(double[] x) {
        x[x.length / 2] = 2;
        return Workload.ofNumber(
                () -> Arrays.stream(x).parallel().filter(v -> v > 1).findFirst().orElseThrow());
    }

    private static Workload<double[]> sort(double[] x) {
        return new Workload<>(
                () -> {
                    double[] copy = x.clone();
                    Arrays.parallelSort(copy);
                    return copy;
                },
                sorted -> Data.digestSorted(x, sorted));
    }

    /** Only objects sort by a comparator. */
    private static Workload<double[]> sortBy(double[] x, Comparator<Double> order) {
        return new Workload<>(
                () -> Arrays.stream(x).parallel().boxed().sorted(order).mapToDouble(v -> v).toArray(),
                sorted -> Data.digestSorted(x, sorted));
    }

    private static Workload<long[]> distinct(long[] x) {
        return new Workload<>(() -> Arrays.stream(x).parallel().distinct().toArray(),
                kept -> Arrays.stream(kept).sum() >>> 11);
    }

    private static Workload<Map<Long, Double>> group(
            Data.Row[] rows, Collector<Data.Row, ?, ? extends Map<Long, Double>> sumsByKey) {
        return new Workload<>(() -> Arrays.stream(rows).parallel().collect(sumsByKey), sums -> {
            double total = 0;
            for (double sum : sums.values()) total += sum * sum;
            return total;
        });
    }

    /** Java scans in place, so the digest puts the input back, untimed. */
    private static Workload<long[]> prefixSum(double[] draws) {
        long[] x = new long[draws.length];
        Arrays.setAll(x, i -> (long) ((draws[i] - 0.5) * 0x1p32));
        long[] buffer = x.clone();
        return new Workload<>(
                () -> {
                    Arrays.parallelPrefix(buffer, Long::sum);
                    return buffer;
                },
                sums -> {
                    long hash = 0;
                    for (int i = 0; i < sums.length; i++) hash += sums[i] * (2L * i + 1);
                    System.arraycopy(x, 0, buffer, 0, x.length);
                    return Data.folded(hash);
                });
    }
}
