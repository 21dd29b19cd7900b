import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/** The inputs and the digests of the C cases. */
final class Data {
    static final long GOLDEN = 0x9e3779b97f4a7c15L;

    record Row(long key, double value) {}

    private static long mix(long z) {
        z = (z ^ z >>> 30) * 0xbf58476d1ce4e5b9L;
        z = (z ^ z >>> 27) * 0x94d049bb133111ebL;
        return z ^ z >>> 31;
    }

    static double[] tabulate(int n, IntToDoubleFunction value) {
        double[] x = new double[n];
        Arrays.setAll(x, value);
        return x;
    }

    /** As bench_uniform. */
    static double[] uniform(int n, long seed) {
        long start = mix(seed);
        return tabulate(n, i -> (mix(start + i * GOLDEN) >>> 11) * 0x1p-53);
    }

    static double[] shaped(int n, String shape) {
        double[] u = uniform(n, 1);
        return switch (shape) {
            case "random" -> u;
            case "sorted" -> tabulate(n, i -> i + u[i]);
            case "reversed" -> tabulate(n, i -> n - i + u[i]);
            case "few" -> tabulate(n, i -> Math.floor(16 * u[i]));
            case "skewed" -> tabulate(n, i -> Math.floor(1 / Math.pow(1 - u[i], 4)));
            default -> throw new IllegalArgumentException("no shape is called " + shape);
        };
    }

    static long[] repeats(int n, int values) {
        double[] pool = uniform(2 * values, 1);
        double[] draws = uniform(n, 2);
        long[] x = new long[n];
        Arrays.setAll(x, i -> {
            int at = 2 * (int) (draws[i] * values);
            return (long) (pool[at] * 0x1p32) << 32 | (long) (pool[at + 1] * 0x1p32);
        });
        return x;
    }

    static Row[] rows(int n, int keys, long spacing) {
        double[] draws = uniform(2 * n, 1);
        Row[] rows = new Row[n];
        Arrays.setAll(rows, i -> new Row((long) (draws[2 * i] * keys) * spacing, draws[2 * i + 1]));
        return rows;
    }

    static double folded(long hash) {
        return (hash ^ hash << 32) >>> 11;
    }

    static double digestCounts(long[] counts) {
        long digest = 0;
        for (int i = 0; i < counts.length; i++) digest += counts[i] * (i * i + 1);
        return digest;
    }

    static double digestInOrder(double[] kept) {
        long hash = kept.length;
        for (double x : kept) hash = hash * GOLDEN + (long) (x * 0x1p53);
        return folded(hash);
    }

    private static long hashInAnyOrder(double[] values) {
        long hash = 0;
        for (double x : values) hash += mix(Double.doubleToRawLongBits(x));
        return hash;
    }

    /** The length, if the output is the input in order. */
    static double digestSorted(double[] input, double[] output) {
        for (int i = 1; i < output.length; i++) if (output[i - 1] > output[i]) return Double.NaN;
        return hashInAnyOrder(input) == hashInAnyOrder(output) ? output.length : Double.NaN;
    }
}
