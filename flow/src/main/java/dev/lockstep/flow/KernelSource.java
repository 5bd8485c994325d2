package dev.lockstep.flow;

import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.core.RawArray;
import dev.lockstep.core.Scalar;
import dev.lockstep.core.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes the OpenCL C of one step. The equilibrium is He and Luo's, for incompressible flow, and a
 * population is stored less its weight, which leaves a float's digits for the flow.
 *
 * <p>All cells collide, and a rare branch then puts a wall's reflections in the place of the
 * results. So no store has a mask, and on a GPU no lane waits for another.
 */
final class KernelSource {
  /** Up to this many numbers are chosen between; more are looked up. */
  private static final int FEW_CHOICES = 3;

  /** Some emulated machines cannot look up in an argument at all. */
  private static final int MANY_CHOICES = 128;

  private static final String AXES = "xyz";

  private final int mostChoices;
  private final Setup setup;
  private final Layout layout;
  private final Lattice lattice;
  private final List<Material> materials;
  private final StringBuilder body = new StringBuilder();
  private final List<Double> table = new ArrayList<>();

  KernelSource(Setup setup, Layout layout, boolean sharesTerms, boolean avoidsTable) {
    mostChoices = avoidsTable ? MANY_CHOICES : FEW_CHOICES;
    this.setup = setup;
    this.layout = layout;
    lattice = layout.lattice();
    materials = setup.geometry().materials();
    loads();
    moments();
    rates();
    if (sharesTerms) {
      sharedCollision();
    } else {
      plainCollision();
    }
    walls();
    stores();
  }

  boolean hasTable() {
    return !table.isEmpty();
  }

  /** Returns the array of numbers that the kernel looks up. */
  Object table() {
    Scalar scalar = setup.precision().scalar();
    Object array = Buffers.allocate(Buffers.element(scalar), table.size());
    double[] numbers = table.stream().mapToDouble(Double::doubleValue).toArray();
    RawArray.of(Tensor.of(numbers)).copyTo(scalar, Buffers.segment(array));
    return array;
  }

  String text() {
    boolean isDouble = setup.precision() == Precision.DOUBLE;
    Box launched = layout.launched();
    return """
        // One step of a lattice Boltzmann flow, as `lockstep flow` generates it: %s, %s, %s.
        // The global size is %s, and `own` is 0 and %s in turn. The populations start as zeros,
        // %s of them. `materials` has %s numbers: 0 for fluid, 1 for a wall at rest, more for others.
        %stypedef %s real;

        kernel void collide_and_stream(
        %s    global const ushort *restrict materials,
        %s    int own) {
        %s}
        """
        .formatted(
            setup.size(),
            lattice,
            setup.collision().name(),
            new Size(launched.width(), launched.height(), launched.depth()),
            layout.sheet(),
            joined(layout.arrayCount(), " and ", array -> "" + layout.length(array)),
            layout.stored().cells(),
            isDouble ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "",
            isDouble ? "double" : "float",
            joined(layout.arrayCount(), "", array -> "    global real *restrict f" + array + ",\n"),
            hasTable() ? "    global const real *restrict table,\n" : "",
            body.toString().indent(2).replaceAll(" +\n", "\n"));
  }

  // The annotation that Error Prone asks for would be the only use of its library.
  @SuppressWarnings("AnnotateFormatMethod")
  private void line(String format, Object... values) {
    body.append(format.formatted(values)).append('\n');
  }

  private String number(double value) {
    return setup.precision() == Precision.DOUBLE ? Double.toString(value) : (float) value + "f";
  }

  private static String joined(int count, String separator, IntFunction<String> text) {
    return IntStream.range(0, count).mapToObj(text).collect(Collectors.joining(separator));
  }

  /** Writes a sum of terms with factors of 1, 0 and -1. */
  private static String sum(int count, IntUnaryOperator factor, IntFunction<String> term) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < count; i++) {
      int sign = factor.applyAsInt(i);
      String first = sign < 0 ? "-" : "";
      if (sign != 0) {
        text.append(text.isEmpty() ? first : sign < 0 ? " - " : " + ").append(term.apply(i));
      }
    }
    return text.toString();
  }

  private static String velocity(int axis) {
    return "u" + AXES.charAt(axis);
  }

  private String speedSquared() {
    return sum(lattice.dimensions(), _ -> 1, axis -> velocity(axis) + " * " + velocity(axis));
  }

  private String along(int pair) {
    return sum(lattice.dimensions(), lattice.pair(pair)::along, KernelSource::velocity);
  }

  private String here(int pair) {
    return "f" + layout.arrayOf(pair) + "[here + " + layout.start(pair) + "]";
  }

  private String there(int pair) {
    int offset = layout.start(pair) + layout.neighbour(pair);
    return "f"
        + layout.arrayOf(pair)
        + (offset < 0 ? "[there - " : "[there + ")
        + Math.abs(offset)
        + "]";
  }

  private void loads() {
    Box stored = layout.stored();
    Box launched = layout.launched();
    line(
        "int cell = %s(int)get_global_id(1) * %s + (int)get_global_id(0) + %s;",
        lattice.dimensions() == 2
            ? ""
            : "(int)get_global_id(2) * " + stored.width() * stored.height() + " + ",
        stored.width(),
        stored.index(launched.x(), launched.y(), launched.z()));
    line("int here = cell + own, there = cell + (%s - own);", layout.sheet());
    line("int material = materials[cell];");
    line("real still = f0[cell];");
    line("bool special = (material != 0) | (fabs(still) > %s);", Divergence.WILD);
    for (int pair = 0; pair < lattice.pairCount(); pair++) {
      Lattice.Pair velocity = lattice.pair(pair);
      line(
          "real forth%s = %s, back%1$s = %s; // along (%s, %s, %s)",
          pair, here(pair), there(pair), velocity.x(), velocity.y(), velocity.z());
    }
  }

  private void moments() {
    line("\n// The density less 1, and the velocity.");
    for (int pair = 0; pair < lattice.pairCount(); pair++) {
      line("real sum%s = forth%1$s + back%1$s, flux%1$s = forth%1$s - back%1$s;", pair);
    }
    line("real density = still + %s;", balancedSum("sum", 0, lattice.pairCount()));
    for (int axis = 0; axis < lattice.dimensions(); axis++) {
      int fixed = axis;
      line(
          "real %s = %s;",
          velocity(axis),
          sum(lattice.pairCount(), pair -> lattice.pair(pair).along(fixed), "flux%s"::formatted));
    }
  }

  /** A tree of sums is done sooner than a chain. */
  private static String balancedSum(String name, int from, int to) {
    int middle = (from + to) / 2;
    return to - from == 1
        ? name + from
        : "(" + balancedSum(name, from, middle) + " + " + balancedSum(name, middle, to) + ")";
  }

  private void rates() {
    line(
        "real even = %s, odd = %s;",
        number(Collision.evenRate(setup.viscosity())),
        number(setup.collision().oddRate(setup.viscosity())));
    if (hasOutlets()) {
      outlets();
    }
  }

  private boolean hasOutlets() {
    return materials.stream().anyMatch(Material.Outlet.class::isInstance);
  }

  private String ofOutlets(ToDoubleFunction<Material.Outlet> value) {
    return property(m -> m instanceof Material.Outlet outlet ? value.applyAsDouble(outlet) : 0);
  }

  /** As Zou and He saw, the populations that enter cancel in the sum of density and outflow. */
  private void outlets() {
    line("\n// An outlet relaxes at once, to its density and to the velocity that this implies.");
    line("if (special) {");
    for (int axis = 0; axis < lattice.dimensions(); axis++) {
      int fixed = axis;
      line("  real n%s = %s;", velocity(axis), ofOutlets(outlet -> outlet.normal().along(fixed)));
    }
    line("  real level = %s;", ofOutlets(outlet -> outlet.density() - 1));
    line(
        "  real outflow = density - level + %s;",
        sum(lattice.dimensions(), _ -> 1, axis -> "n%s * %1$s".formatted(velocity(axis))));
    for (int axis = 0; axis < lattice.dimensions(); axis++) {
      line("  %s = outflow * n%1$s;", velocity(axis));
    }
    line("  density = level, even = 1, odd = 1;\n}");
  }

  /** Returns an expression for a number that depends on the material, and is 0 for most. */
  private String property(ToDoubleFunction<Material> value) {
    double[] values = materials.stream().mapToDouble(value).toArray();
    int[] others = IntStream.range(0, values.length).filter(i -> values[i] != 0).toArray();
    if (others.length > mostChoices) {
      String entry = "table[material + " + table.size() + "]";
      Arrays.stream(values).forEach(table::add);
      return entry;
    }
    String choices =
        IntStream.of(others)
            .mapToObj(i -> "material == " + i + " ? " + number(values[i]) + " : ")
            .collect(Collectors.joining());
    return others.length == 0 ? "0" : "(" + choices + "0)";
  }

  /** Each pair relaxes its sum and its difference. */
  private void sharedCollision() {
    line(
        "\nreal base = density * %s + (%s) * %s;",
        number(1 / 4.5), speedSquared(), number(-1.5 / 4.5));
    line("real along, drift;");
    for (int pair = 0; pair < lattice.pairCount(); pair++) {
      double weight = lattice.pair(pair).weight();
      line("along = %s;", along(pair));
      line(
          "real mean%2$s = even * %s * (along * along + base) + (1 - even) / 2 * sum%2$s;",
          number(4.5 * weight), pair);
      line("drift = odd * %s * along + (1 - odd) / 2 * flux%s;", number(3 * weight), pair);
      line("real out%s = mean%1$s + drift, home%1$s = mean%1$s - drift;", pair);
    }
    line("// What stays is the remainder, so that rounded weights make no mass.");
    line("real stays = density - 2 * %s;", balancedSum("mean", 0, lattice.pairCount()));
  }

  /** Writes each population's formula whole, as a textbook has it. */
  private void plainCollision() {
    line("\nreal stays = %s;", relaxed("still", "still", "0", lattice.restWeight()));
    for (int pair = 0; pair < lattice.pairCount(); pair++) {
      double weight = lattice.pair(pair).weight();
      String along = "(" + along(pair) + ")";
      line("real out%s = %s;", pair, relaxed("forth" + pair, "back" + pair, along, weight));
      line("real home%s = %s;", pair, relaxed("back" + pair, "forth" + pair, "-" + along, weight));
    }
  }

  private void walls() {
    line(
        "\n// A wall sends back what came, with its own momentum. So does fluid that has diverged.");
    line("if (special%s) {", hasOutlets() ? " & (" + ofOutlets(_ -> 1) + " == 0)" : "");
    line("  stays = material != 0 ? 0 : (still > %s ? still : %1$s) + 1;", Divergence.COUNTED_FROM);
    boolean[] moves = new boolean[lattice.dimensions()];
    for (int axis = 0; axis < lattice.dimensions(); axis++) {
      int fixed = axis;
      String speed =
          property(m -> m instanceof Material.Wall wall ? wall.velocity().along(fixed) : 0);
      moves[axis] = !speed.equals("0");
      line("  %s = %s;", velocity(axis), speed);
    }
    for (int pair = 0; pair < lattice.pairCount(); pair++) {
      Lattice.Pair link = lattice.pair(pair);
      String along =
          sum(moves.length, axis -> moves[axis] ? link.along(axis) : 0, KernelSource::velocity);
      String push = along.isEmpty() ? "0" : number(6 * link.weight()) + " * (" + along + ")";
      line("  real push%s = %s;", pair, push);
      line("  out%s = back%1$s + push%1$s, home%1$s = forth%1$s - push%1$s;", pair);
    }
    line("}");
  }

  private void stores() {
    line("\nf0[cell] = stays;");
    for (int pair = 0; pair < lattice.pairCount(); pair++) {
      line("%s = out%s, %s = home%2$s;", there(pair), pair, here(pair));
    }
  }

  private String relaxed(String same, String opposite, String along, double weight) {
    return ("%s - even * ((%1$s + %s) / 2 - %s * (density + %5$s * %4$s * %4$s - %6$s * (%7$s)))"
            + " - odd * ((%1$s - %2$s) / 2 - %3$s * 3 * %4$s)")
        .formatted(same, opposite, number(weight), along, number(4.5), number(1.5), speedSquared());
  }
}
