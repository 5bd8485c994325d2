package dev.lockstep.targets.vc4;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Chooses registers. The accumulators go to the lives that are busiest for their length, since they
 * need no port and have their value at once. The files are then handed out in one scan, each life
 * going to the file in which it least hinders its neighbours. When both are full, the idlest life
 * is evicted. The last register of each file stays free, to bring an operand to the other side.
 */
final class Allocation {
  /**
   * How much worse two operands in one file are than two steps that cannot share an instruction.
   */
  private static final int CLASH = 4;

  /** How much cheaper a constant is to load again than a value from memory. */
  private static final int CONSTANT_DISCOUNT = 64;

  private final Code code;
  private final Life[] lives;
  private final double[] densities;
  private final @Nullable Place[] chosen;
  private final Map<Step, Step> partners;
  private final Map<Place, TreeMap<Integer, Life>> tenants = new HashMap<>();
  private final Deque<Place> accumulators = new ArrayDeque<>(Place.R);

  /** Each has the register that was given out longest ago first, which avoids false dependences. */
  private final List<Deque<Place>> files;

  private final List<Life> evicted = new ArrayList<>();

  /**
   * Allocates a number of registers in each file.
   *
   * @param pinned tells which registers must not be evicted
   * @param partners for some steps, the one that is meant to share its instruction
   */
  Allocation(Code code, int perFile, IntPredicate pinned, Map<Step, Step> partners) {
    this.code = code;
    this.partners = partners;
    lives = Life.of(code);
    chosen = new Place[lives.length];
    densities = new double[lives.length];
    files =
        List.of(
            new ArrayDeque<>(Place.A.subList(0, perFile)),
            new ArrayDeque<>(Place.B.subList(0, perFile)));
    List<Life> order = new ArrayList<>();
    for (Life life : lives) {
      if (!life.uses.isEmpty()) {
        order.add(life);
        densities[life.number] = life.isRotated() ? Double.POSITIVE_INFINITY : life.density();
      }
    }
    order.sort(Comparator.comparingDouble(life -> -densities[life.number]));
    order.removeIf(life -> settle(life, accumulators));
    // Only a reordering can make more than four rotations overlap, and this rejects it.
    order.stream().filter(Life::isRotated).forEach(evicted::add);
    for (Life life : order) {
      densities[life.number] /= life.isConstant() ? CONSTANT_DISCOUNT : 1;
      densities[life.number] += pinned.test(life.number) ? Double.POSITIVE_INFINITY : 0;
    }
    order.sort(Comparator.comparingInt(life -> life.stretches.firstKey()));
    order.forEach(this::settleInFile);
  }

  /** Returns the lives that got no register. */
  List<Life> evicted() {
    return evicted;
  }

  private NavigableMap<Integer, Life> tenants(Place register) {
    return tenants.computeIfAbsent(register, _ -> new TreeMap<>());
  }

  /** Returns a life that has a register somewhere from one position up to another, or null. */
  private @Nullable Life tenant(Place register, int start, int end) {
    Map.Entry<Integer, Life> last = tenants(register).lowerEntry(end);
    return (last != null && last.getValue().stretches.getOrDefault(last.getKey(), 0) > start)
        ? last.getValue()
        : null;
  }

  private boolean settle(Life life, Deque<Place> registers) {
    Place free =
        registers.stream().filter(register -> isFree(register, life)).findFirst().orElse(null);
    if (free == null) {
      return false;
    }
    life.stretches.keySet().forEach(start -> tenants(free).put(start, life));
    chosen[life.number] = free;
    // Accumulators are packed tightly, which leaves one whole for a longer life.
    if (free.isInFile()) {
      registers.remove(free);
      registers.addLast(free);
    }
    return true;
  }

  private boolean isFree(Place register, Life life) {
    for (Map.Entry<Integer, Integer> stretch : life.stretches.entrySet()) {
      if (tenant(register, stretch.getKey(), stretch.getValue()) != null) {
        return false;
      }
    }
    return true;
  }

  private void settleInFile(Life life) {
    double towardB = hindrance(life, Place.Kind.FILE_A) - hindrance(life, Place.Kind.FILE_B);
    int first = towardB == 0 ? life.number % 2 : towardB > 0 ? 1 : 0;
    while (!settle(life, files.get(first)) && !settle(life, files.get(1 - first))) {
      Set<Life> cheapest = Set.of(life);
      for (Deque<Place> file : files) {
        for (Place register : file) {
          Set<Life> rivals = rivals(life, register);
          cheapest = cost(rivals) < cost(cheapest) ? rivals : cheapest;
        }
      }
      evicted.addAll(cheapest);
      if (cheapest.contains(life)) {
        return;
      }
      for (Life rival : cheapest) {
        tenants(requireNonNull(chosen[rival.number])).keySet().removeAll(rival.stretches.keySet());
        chosen[rival.number] = null;
      }
    }
  }

  private Set<Life> rivals(Life life, Place register) {
    Set<Life> rivals = new LinkedHashSet<>();
    life.stretches.forEach(
        (start, end) -> {
          rivals.addAll(tenants(register).subMap(start, end).values());
          Life earlier = tenant(register, start, start + 1);
          if (earlier != null) {
            rivals.add(earlier);
          }
        });
    return rivals;
  }

  private double cost(Set<Life> victims) {
    double cost = 0;
    for (Life victim : victims) {
      cost += densities[victim.number];
    }
    return cost;
  }

  private Place real(Place place) {
    Place register = place.isVirtual() ? chosen[place.number] : null;
    return register != null ? register : place;
  }

  private Place.Kind port(Place place) {
    return place.kind == Place.Kind.IMMEDIATE ? Place.Kind.FILE_B : real(place).kind;
  }

  private double hindrance(Life life, Place.Kind file) {
    double sum = 0;
    for (Life.Use use : life.uses) {
      Step step = use.step();
      Step partner = partners.get(step);
      int count = 0;
      if (step.sources().stream().anyMatch(own -> own.isVirtual() && own.number == life.number)) {
        count += CLASH * reads(step, file) + (partner == null ? 0 : reads(partner, file));
      }
      if (partner != null && step.target().isVirtual() && step.target().number == life.number) {
        count += port(partner.target()) == file ? 1 : 0;
      }
      sum += count * use.weight();
    }
    return sum;
  }

  private int reads(Step step, Place.Kind file) {
    return step.sources().stream().anyMatch(source -> port(source) == file) ? 1 : 0;
  }

  /** Puts the registers into the code, with a move before each step that reads one file twice. */
  void apply() {
    int start = 0;
    for (Block block : code.blocks) {
      List<Step> steps = new ArrayList<>();
      for (Step virtual : code.steps(block)) {
        Step step = virtual.renamed(this::real);
        if (!step.isIdle()) {
          steps.add(withoutClash(step, start + 1, steps));
        }
        start += 2;
      }
      start += 2;
      code.replace(block, steps);
    }
  }

  private Step withoutClash(Step step, int position, List<Step> before) {
    List<Place> sources = new ArrayList<>(step.sources());
    Place.Kind file = sources.size() == 2 ? port(sources.getFirst()) : Place.Kind.ACCUMULATOR;
    if ((file != Place.Kind.FILE_A && file != Place.Kind.FILE_B)
        || file != port(sources.getLast())
        || sources.getFirst() == sources.getLast()) {
      return step;
    }
    Place spare =
        Place.R.stream()
            .filter(accumulator -> tenant(accumulator, position, position + 1) == null)
            .findFirst()
            .orElse(file == Place.Kind.FILE_A ? Place.B.getLast() : Place.A.getLast());
    // An operand that has only just been made would hold the move up.
    int moved = (!before.isEmpty() && before.getLast().target() == sources.getLast()) ? 0 : 1;
    before.add(Step.move(spare, sources.set(moved, spare), step.span()));
    return step.reading(sources);
  }
}
