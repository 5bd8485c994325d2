package dev.lockstep.measure.sweep;

import dev.lockstep.flow.Collision;
import dev.lockstep.flow.Flow;
import dev.lockstep.flow.Precision;
import dev.lockstep.flow.Setup;
import dev.lockstep.flow.Size;
import dev.lockstep.flow.Tuning;
import dev.lockstep.flow.cases.Case;
import dev.lockstep.flow.cases.Mask;
import dev.lockstep.targets.Device;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A flow over five factors: its size, the shape of a work-group, the precision, whether common
 * subexpressions are eliminated, and whether rows are padded.
 */
public record FlowSweep(
    Case flow,
    @Nullable Mask mask,
    Collision collision,
    List<Size> sizes,
    List<Size> groups,
    List<Precision> precisions,
    List<Boolean> eliminations,
    List<Boolean> paddings)
    implements Subject {
  public static final String UNIT = "MLUPS";
  static final String SIZE = "size";
  static final String GROUP = "group";
  static final String PRECISION = "precision";
  static final String CSE = "cse";
  static final String PADDING = "padding";

  @Override
  public String unit() {
    return UNIT;
  }

  @Override
  public String kind() {
    return PRECISION;
  }

  @Override
  public List<Setting> settings() {
    SequencedMap<String, List<?>> factors = new LinkedHashMap<>();
    factors.put(
        SIZE,
        sizes.stream()
            .map(
                size ->
                    size.equals(new Size(size.x(), size.x()))
                        ? (Object) (long) size.x()
                        : shape(size))
            .toList());
    factors.put(GROUP, groups.stream().map(FlowSweep::shape).toList());
    factors.put(PRECISION, precisions.stream().map(Precision::toString).toList());
    factors.put(CSE, eliminations);
    factors.put(PADDING, paddings);
    return Setting.combinations(factors);
  }

  private static List<Long> shape(Size size) {
    return IntStream.range(0, size.lattice().dimensions())
        .mapToObj(axis -> (long) size.along(axis))
        .toList();
  }

  /** Reads a shape, or the side of a square. */
  static Size size(Object value) {
    int[] cells =
        (value instanceof List<?> shape ? shape : List.of(value, value))
            .stream().mapToInt(number -> ((Long) number).intValue()).toArray();
    return new Size(cells[0], cells[1], cells.length > 2 ? cells[2] : 1);
  }

  private static Precision precision(Setting setting) {
    return Precision.valueOf(setting.get(PRECISION).toString().toUpperCase(Locale.ROOT));
  }

  /** Returns the work of a step for some cells, each of which reads and writes its populations. */
  static Trial.Work work(Setting setting, double cells) {
    int populations = size(setting.get(SIZE)).lattice().velocities();
    return new Trial.Work(1e-6 * cells, 2e-9 * cells * populations * precision(setting).bytes());
  }

  @Override
  public Prepared prepare(Setting setting, Device device) {
    Setup setup =
        flow.setUp(flow.usual(size(setting.get(SIZE))).with(collision, precision(setting)), mask);
    Tuning.Padding padding =
        setting.get(PADDING).equals(true) ? Tuning.Padding.ALWAYS : Tuning.Padding.NEVER;
    Flow started =
        flow.start(
            setup,
            device,
            new Tuning(size(setting.get(GROUP)), setting.get(CSE).equals(true), padding, true));
    return new Prepared(
        work(setting, (double) setup.geometry().fluidCells()), started::advance, started.stride());
  }
}
