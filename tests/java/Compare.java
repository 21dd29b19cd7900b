import static java.lang.Math.floorMod;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Runs the pipelines that cases.c wrote on java.util.stream, sequentially and in parallel, and
 * compares the results with rill's. Its functions are those of tests/property/functions.h.
 */
public final class Compare {
    private static final long DIGEST_FACTOR = 1000003;

    /** A source, stage or terminal, with the flows that it holds. */
    record Operation(String name, long a, long b, long n, List<List<Operation>> flows) {
        boolean passes(long x) {
            return floorMod(x + a, b) != 0;
        }

        long element(long start, long i) {
            return floorMod(start + i * i * a + i, b * 7) - b;
        }

        Comparator<Long> byKey() {
            return Comparator.comparingLong(x -> floorMod(x, b) - a);
        }
    }

    record Outcome(long count, long value) {
        static Outcome of(boolean answer) {
            return new Outcome(1, answer ? 1 : 0);
        }

        static Outcome of(Optional<Long> x) {
            return new Outcome(x.isPresent() ? 1 : 0, x.orElse(0L));
        }

        static Outcome of(List<Long> elements) {
            long digest = 0;
            for (long x : elements) digest = digest * DIGEST_FACTOR + x;
            return new Outcome(elements.size(), digest);
        }
    }

    private static long number(Iterator<String> words) {
        return Long.parseLong(words.next());
    }

    private static Operation parseOperation(String name, Iterator<String> words) {
        words.next(); // The type in which rill held the integers.
        var op = new Operation(name, number(words), number(words), number(words), new ArrayList<>());
        int flows = name.equals("CONCAT") ? 2 : name.equals("FLAT_MAP") ? 1 : 0;
        while (flows-- > 0) op.flows.add(parseFlow(words));
        return op;
    }

    private static List<Operation> parseFlow(Iterator<String> words) {
        var flow = new ArrayList<Operation>();
        words.next(); // The opening bracket.
        for (String word = words.next(); !word.equals(")"); word = words.next())
            flow.add(parseOperation(word, words));
        return flow;
    }

    /** {@code outer} is the element of the enclosing flat map, or null. */
    private static Stream<Long> source(Operation op, Long outer, boolean parallel) {
        long n = outer == null ? op.n : floorMod(outer, op.n + 1);
        long start = outer == null ? op.a - 20 : floorMod(outer, 97L);
        Stream<Long> elements = LongStream.range(0, n).mapToObj(i -> op.element(start, i));
        return switch (op.name) {
            case "RANGE" -> LongStream.range(start, start + n).boxed();
            case "RANGE_CLOSED" -> LongStream.rangeClosed(start, start + n - 1).boxed();
            case "ARRAY" -> Arrays.stream(elements.toArray(Long[]::new));
            case "TABULATE" -> elements;
            case "BUILDER" -> {
                Stream.Builder<Long> builder = Stream.builder();
                elements.forEachOrdered(builder);
                yield builder.build();
            }
            case "EMPTY" -> Stream.of(new Long[0]); // Stream.empty() would unorder a concatenation.
            case "PULL" -> StreamSupport.stream(
                    Spliterators.spliteratorUnknownSize(elements.iterator(), Spliterator.ORDERED),
                    false);
            case "SPLITERATOR" -> StreamSupport.stream(elements.toList().spliterator(), false);
            case "ITERATE_WHILE" -> Stream.iterate(start, x -> x < start + n * op.a, x -> x + op.a);
            case "ITERATE" -> Stream.iterate(start, x -> x + op.a);
            case "CONCAT" -> Stream.concat(
                    stream(op.flows.get(0), outer, parallel),
                    stream(op.flows.get(1), outer, parallel));
            default -> throw new IllegalArgumentException("unknown source " + op.name);
        };
    }

    private static Stream<Long> stage(Stream<Long> s, Operation op) {
        return switch (op.name) {
            case "FILTER", "DROP_NAN" -> s.filter(op::passes);
            case "MAP" -> s.map(x -> floorMod(x * op.a + 1, op.b * 5) - op.b);
            case "PEEK" -> s.peek(x -> {});
            case "RETYPE" -> s.mapToDouble(x -> x).mapToObj(x -> (long) x);
            case "SKIP" -> s.skip(op.n);
            case "LIMIT" -> s.limit(op.n);
            case "TAKE_WHILE" -> s.takeWhile(op::passes);
            case "DROP_WHILE" -> s.dropWhile(op::passes);
            case "UNORDERED" -> s.unordered();
            case "DISTINCT" -> s.distinct();
            case "SORTED" -> s.sorted(Comparator.naturalOrder());
            case "SORTED_REVERSED" -> s.sorted(Comparator.reverseOrder());
            case "SORTED_BY_KEY", "SORTED_BY" -> s.sorted(op.byKey());
            case "SORTED_BY_KEY_REVERSED" -> s.sorted(op.byKey().reversed());
            case "FLAT_MAP" -> s.flatMap(x -> stream(op.flows.get(0), x, false));
            case "MAP_MULTI" -> s.<Long>mapMulti((x, emit) -> {
                for (long i = 0; i < floorMod(x + op.a, 4L); i++) emit.accept(x + i);
            });
            default -> throw new IllegalArgumentException("unknown stage " + op.name);
        };
    }

    private static Stream<Long> stream(List<Operation> flow, Long outer, boolean parallel) {
        Stream<Long> s = source(flow.get(0), outer, parallel);
        for (Operation op : flow.subList(1, flow.size())) s = stage(s, op);
        return parallel ? s.parallel() : s;
    }

    private static long composed(long left, long right) {
        final long p = 1009;
        long f = floorMod(left, p * (p - 1));
        long g = floorMod(right, p * (p - 1));
        long slope = g / p + 1;
        return ((f / p + 1) * slope % p - 1) * p + (f % p * slope + g) % p;
    }

    private static Outcome forEach(Stream<Long> s) {
        var count = new LongAdder();
        var sum = new LongAdder();
        s.forEach(x -> {
            count.increment();
            sum.add(x * (x + DIGEST_FACTOR));
        });
        return new Outcome(count.sum(), sum.sum());
    }

    private static Outcome inOrder(Stream<Long> s, String terminal) {
        var seen = new ArrayList<Long>();
        switch (terminal) {
            case "FOR_EACH_ORDERED" -> s.forEachOrdered(seen::add);
            case "TO_ITERATOR" -> s.iterator().forEachRemaining(seen::add);
            case "TO_SPLITERATOR" -> s.spliterator().forEachRemaining(seen::add);
            default -> throw new IllegalArgumentException("unknown terminal " + terminal);
        }
        return Outcome.of(seen);
    }

    private static Outcome finish(Stream<Long> s, Operation op) {
        return switch (op.name) {
            case "TO_ARRAY" -> Outcome.of(List.of(s.toArray(Long[]::new)));
            case "TO_NODE" -> Outcome.of(s.toList());
            case "COLLECT" -> Outcome.of(s.<List<Long>>collect(ArrayList::new, List::add, List::addAll));
            case "FOR_EACH" -> forEach(s);
            case "COUNT" -> new Outcome(s.count(), 0);
            case "SUM" -> new Outcome(1, s.mapToLong(x -> x).sum());
            case "MINIMUM" -> Outcome.of(s.min(Long::compare));
            case "MAXIMUM" -> Outcome.of(s.max(Long::compare));
            case "REDUCE" -> Outcome.of( // rill applies a seed once, leftmost.
                    (op.a % 2 == 0 ? s : Stream.concat(Stream.of(op.a), s)).reduce(Compare::composed));
            case "ANY_MATCH" -> Outcome.of(s.anyMatch(op::passes));
            case "ALL_MATCH" -> Outcome.of(s.allMatch(op::passes));
            case "NONE_MATCH" -> Outcome.of(s.noneMatch(op::passes));
            case "FIND_FIRST" -> Outcome.of(s.findFirst());
            default -> inOrder(s, op.name);
        };
    }

    private static boolean agrees(String line) {
        Iterator<String> words = List.of(line.split(" ")).iterator();
        List<Operation> flow = parseFlow(words);
        Operation terminal = parseOperation(words.next(), words);
        words.next(); // The equals sign.
        var rill = new Outcome(number(words), number(words));
        for (boolean parallel : new boolean[] {false, true}) {
            Outcome java = finish(stream(flow, null, parallel), terminal);
            if (java.equals(rill)) continue;
            System.out.printf("%s%n  but %s Java gives %d %d%n",
                    line, parallel ? "parallel" : "sequential", java.count, java.value);
            return false;
        }
        return true;
    }

    public static void main(String[] args) throws IOException {
        List<String> lines = Files.readAllLines(Path.of(args[0]));
        long different = lines.stream().filter(line -> !agrees(line)).count();
        System.out.printf("%d pipelines compared with Java %s: %d differ%n",
                lines.size(), Runtime.version(), different);
        System.exit(lines.isEmpty() || different > 0 ? 1 : 0);
    }
}
