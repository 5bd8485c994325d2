package dev.lockstep.targets.mncore2.chip;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Assumptions;
import dev.lockstep.compiler.ir.Bounds;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.targets.mncore2.chip.formula.Combine;
import dev.lockstep.targets.mncore2.chip.move.Digits;
import dev.lockstep.targets.mncore2.chip.move.Slot;
import dev.lockstep.targets.mncore2.chip.move.Spread;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * How the matrix unit does a sum of products. One factor becomes matrices and the other vectors,
 * both with the same summed digits across a MAB. A factor that has other digits there is transposed
 * in the matrix register.
 *
 * @param resident the digits that are never tiled, so that a factor over them is fetched only once
 * @param summed what the lanes of a vector and of a row hold
 * @param rows what the bits of a row's number hold, which become the lanes of the result
 */
record Product(
    BlockFormat format, Factor matrix, Factor vectors, int[] summed, int[] rows, long resident) {
  /** The multiplications in a MAB above which a product may need tiles. */
  private static final int LARGE = 1 << 15;

  /**
   * One side of the product.
   *
   * @param lanes what its lanes hold as it is fetched
   */
  record Factor(Value value, int[] lanes, boolean isTransposed) {
    /** Returns what is fetched, and in which layout. */
    Map.Entry<Value, Spread> part(Stage stage, Work work) {
      Product product = requireNonNull(work.product());
      long looped = work.layout().local() & ~Digits.of(product.summed);
      Value masked = stage.output.masked(stage, value, looped);
      long digits = stage.output.digitsOf(masked);
      return Map.entry(masked, product.format.write(work.layout(), lanes).over(digits));
    }
  }

  /** Returns the layout of the results, given that with no digit in a MAB. */
  Spread results(Spread outside) {
    return format.write(outside, rows);
  }

  /** Returns the two factors of a stage's term; a plain sum has 1 for one. */
  static List<Value> factors(Stage stage) {
    Value term = stage.term;
    return term.op() == Op.MUL
        ? term.inputs()
        : List.of(term, stage.output.formula.builder().number(term.type(), 1));
  }

  /** Returns the formats that are exact enough for a stage, cheapest first. */
  static List<BlockFormat> formats(Stage stage, Assumptions known) {
    if (stage.combine != Combine.ADD
        || !stage.term.type().isFloat()
        || Stage.isWide(stage.term) != (stage.term.type() == Type.F64)) {
      return List.of();
    }
    Bounds a = known.of(factors(stage).get(0));
    Bounds b = known.of(factors(stage).get(1));
    return Stream.of(BlockFormat.values())
        .filter(
            format ->
                format.suffices(
                    stage.term.type(), a, b, Digits.count(stage.reduced), stage.tolerance))
        .toList();
  }

  /**
   * Lists the ways to do a stage whose digits are all local or above the MAB.
   *
   * @param sources tells how an expression lies before it is fetched
   * @param goal where the results go
   */
  static List<Product> all(
      Stage stage,
      BlockFormat format,
      Spread layout,
      Function<Value, Spread> sources,
      Spread goal) {
    List<Product> all = new ArrayList<>();
    List<Value> factors = factors(stage);
    long terms = layout.local() & stage.reduced;
    long[] sizes =
        factors.stream()
            .mapToLong(factor -> stage.output.digitsOf(factor) & layout.local())
            .toArray();
    long[] residents =
        LongStream.concat(
                LongStream.of(0),
                LongStream.of(sizes).filter(_ -> Digits.count(sizes[0] | sizes[1]) > LARGE))
            .toArray();
    for (int side = 0; side < 2; side++) {
      Value matrix = factors.get(side);
      Value vectors = factors.get(1 - side);
      long own = layout.local() & stage.kept() & ~stage.output.digitsOf(vectors);
      int[] rows = choose(format.read(goal), own, 0);
      Set<List<Integer>> tried = new HashSet<>();
      for (Value leader : factors) {
        int[] summed =
            choose(format.read(sources.apply(leader)), terms, format == BlockFormat.SINGLE ? 1 : 0);
        if (!tried.add(IntStream.of(summed).boxed().toList())) {
          continue;
        }
        for (Factor first : ways(stage, format, layout, matrix, sources.apply(matrix), summed)) {
          for (Factor second :
              ways(stage, format, layout, vectors, sources.apply(vectors), summed)) {
            // Only a transposition can fill the lanes that no digit is left for with zeros.
            int lanes = summed.length - (format == BlockFormat.SINGLE ? 1 : 0);
            int filled = Long.bitCount(Digits.of(summed));
            if (filled == lanes || (filled >= 2 && first.isTransposed && second.isTransposed)) {
              LongStream.of(residents)
                  .forEach(
                      resident ->
                          all.add(new Product(format, first, second, summed, rows, resident)));
            }
          }
        }
      }
    }
    return all;
  }

  private static List<Factor> ways(
      Stage stage, BlockFormat format, Spread layout, Value value, Spread source, int[] summed) {
    long others = layout.local() & stage.kept() & stage.output.digitsOf(value);
    long padded = stage.output.domain.padded();
    List<Factor> ways = new ArrayList<>(List.of(new Factor(value, summed, false)));
    // Padding has no cells in a PE, so it cannot give a row its zeros, nor a double long word its
    // half.
    if ((format == BlockFormat.HALF || format == BlockFormat.PSEUDO_SINGLE)
        && (Digits.of(format.read(source)) & others) != 0
        && (Digits.of(summed) & padded) == 0) {
      ways.add(new Factor(value, choose(format.read(source), others, 0), true));
    }
    ways.removeIf(way -> format == BlockFormat.HALF && Digits.has(padded, way.lanes[1]));
    return ways;
  }

  /** Keeps the wished digits that are available, and fills up with the lowest others. */
  private static int[] choose(int[] wished, long available, int skipped) {
    int[] chosen = new int[wished.length];
    Arrays.fill(chosen, 0, skipped, Slot.ZERO);
    long spare = available & ~Digits.of(Arrays.copyOfRange(wished, skipped, wished.length));
    for (int lane = skipped; lane < chosen.length; lane++) {
      boolean kept = Digits.has(available, wished[lane]);
      chosen[lane] =
          kept ? wished[lane] : spare == 0 ? Slot.COPY : Long.numberOfTrailingZeros(spare);
      spare &= ~Digits.of(chosen[lane]);
    }
    return chosen;
  }

  /** Returns about how many lines it takes once its factors are fetched. */
  double cost(Stage stage, Spread layout, long tiled) {
    long local = layout.local() & ~Digits.of(summed);
    long ofVectors = stage.output.digitsOf(vectors.value) & local;
    long ofMatrix = stage.output.digitsOf(matrix.value) & local;
    long streamed = ofVectors & ~ofMatrix & stage.kept();
    double matrices = Digits.count(local & ~streamed & ~Digits.of(rows));
    double products =
        matrices
            * Math.ceil(Digits.count(streamed) / Chip.CYCLES)
            * (format == BlockFormat.DOUBLE ? 2 : 1);
    double rowSteps =
        (format == BlockFormat.HALF && matrix.isTransposed)
            ? 2
            : format.size() / (double) Chip.CYCLES;
    double alu = 0;
    double register = matrices * rowSteps;
    for (Factor factor : List.of(matrix, vectors)) {
      long digits = stage.output.digitsOf(factor.value);
      double shared = (digits & tiled) == 0 ? Digits.count(tiled) : 1;
      double steps = Math.ceil(Digits.count(digits & local) / Chip.CYCLES) / shared;
      alu += (factor.isTransposed && format == BlockFormat.HALF) ? steps / 2 : steps;
      register += !factor.isTransposed ? 0 : format == BlockFormat.HALF ? 1.5 * steps : 2 * steps;
    }
    double busiest =
        Math.max(alu, Math.max(products, Math.max(register, (products + register) / 2)));
    return busiest + (alu + products + register - busiest) / 5 + 1;
  }
}
