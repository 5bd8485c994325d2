package dev.lockstep.targets.mncore2.chip.move;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.MvFields;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Reduction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Writes the instructions of a {@link Route}. */
final class RouteWriter {
  private static final Reduction COPY = new Reduction(Reduction.Op.BIT_OR, Precision.DOUBLE);
  private static final long REAL = (1L << Digits.MOST) - 1;

  /** One end of a route: cells in the PEs, or a place in DRAM. */
  record End(@Nullable Tile tile, @Nullable Dram dram, @Nullable DramGuard guard) {}

  private final Listing listing;
  private final Route route;
  private final End source;
  private final End target;
  private final Pending pending;
  private final LongPredicate valid;
  private final Set<Word> written = new HashSet<>();

  /** The digits that are looped over outside the whole route, so that its buffers fit. */
  private long outer;

  private int[] bases = new int[0];
  private int maskedUnit = -1;
  private String mask = "";

  RouteWriter(
      Listing listing, Route route, End source, End target, Pending pending, LongPredicate valid) {
    this.listing = listing;
    this.route = route;
    this.source = source;
    this.target = target;
    this.pending = pending;
    this.valid = valid;
  }

  /** Returns the bits of the largest buffer, which leaves room for a second. */
  static int room(Memory memory) {
    return Integer.numberOfTrailingZeros(memory.size()) - 1;
  }

  void write() {
    List<Route.Leg> legs = route.legs();
    long everywhere = legs.stream().mapToLong(Route.Leg::loop).reduce(-1, (a, b) -> a & b);
    for (Route.Leg leg : legs.subList(1, legs.size())) {
      int[] read = leg.read();
      for (int i = read.length - 1; i >= 0 && inner(read).length > room(leg.hop().source()); i--) {
        outer |= Digits.of(read[i]) & everywhere;
      }
    }
    for (long outside : Digits.points(outer)) {
      bases = new int[legs.size() + 1];
      for (int i = 1; i < legs.size(); i++) {
        int size = 1 << inner(legs.get(i).read()).length;
        bases[i] = listing.buffer(legs.get(i).hop().source(), Math.max(size, Chip.PES_PER_L1B));
      }
      for (int i = route.turnsAround() ? 1 : 0; i < legs.size(); i++) {
        writeLeg(i, outside);
      }
    }
  }

  private int[] inner(int[] positions) {
    return IntStream.of(positions).filter(content -> !Digits.has(outer, content)).toArray();
  }

  private void writeLeg(int index, long outside) {
    Route.Leg leg = route.legs().get(index);
    Hop hop = leg.hop();
    int in = Hop.window(hop.from());
    int merged = 0;
    long loop = leg.loop() & ~outer;
    while (merged < leg.merged() && Digits.has(loop, leg.read()[in + merged])) {
      loop &= ~Digits.of(leg.read()[in + merged++]);
    }
    long[] points =
        LongStream.of(Digits.points(loop))
            .map(point -> point | outside)
            .filter(point -> valid.test(point & REAL))
            .boxed()
            .sorted(Comparator.comparingInt(point -> rank(leg, point)))
            .mapToLong(Long::longValue)
            .toArray();
    for (long point : points) {
      if (hop.isMv()) {
        move(index, point, merged);
      } else if (hop.target() == Hop.PES) {
        receive(index, point);
      } else if (hop.source() == Hop.PES) {
        listing.add(send(point, l1(hop, address(index, true, point))).toArray());
      } else {
        l2(index, point);
      }
    }
  }

  /** DRAM is written upwards, over what spilled from below, and one mask is used at a time. */
  private int rank(Route.Leg leg, long point) {
    if (leg.hop().target() == Memory.DRAM) {
      return requireNonNull(target.dram).address(point);
    }
    return leg.hop().target() == Hop.PES ? unit(leg.hop().entered(), leg.after(), point) : 0;
  }

  /** Returns the number that some slots spell at a point. */
  private static int unit(int[] slots, int[] contents, long point) {
    int number = 0;
    for (int i = 0; i < slots.length; i++) {
      number |= Slot.bit(contents[slots[i]], point) << i;
    }
    return number;
  }

  /** Returns the first address of an instruction, at its source or its target. */
  private int address(int index, boolean atTarget, long point) {
    Route.Leg leg = route.legs().get(index);
    if ((atTarget ? leg.hop().target() : leg.hop().source()) == Memory.DRAM) {
      return requireNonNull((atTarget ? target : source).dram).address(point) & -Dram.ALIGNMENT;
    }
    int[] positions = inner(atTarget ? leg.written() : leg.read());
    int address = bases[atTarget ? index + 1 : index];
    int window = Hop.window(atTarget ? leg.hop().to() : leg.hop().from());
    for (int bit = window; bit < positions.length; bit++) {
      address += Slot.bit(positions[bit], point) << bit;
    }
    return address;
  }

  private String reduction(Route.Leg leg) {
    return (leg.reduces() ? requireNonNull(pending.network()) : COPY).mnemonic();
  }

  private static String l1(Hop hop, Object address) {
    return (hop.isDoubleWidth() ? "$llb" : "$lb") + address;
  }

  /** Returns the cells of the four cycles; a cycle that moves no data has none. */
  private @Nullable Word[] cells(Tile tile, int[] positions, long point) {
    int[] cycleBits = Arrays.copyOfRange(positions, positions.length - 2, positions.length);
    @Nullable Word[] cells = new Word[Chip.CYCLES];
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      long inner = Digits.spell(cycleBits, cycle);
      boolean isData = valid.test((point | inner) & REAL);
      for (int bit = 0; bit < 2; bit++) {
        int content = cycleBits[bit];
        isData &= content >= Slot.COPY || ((cycle >> bit) & 1) == Slot.bit(content, 0);
      }
      cells[cycle] = isData ? tile.at(point | inner) : null;
    }
    return cells;
  }

  private List<Object> send(long point, String destination) {
    Route.Leg leg = route.legs().getFirst();
    Hop hop = leg.hop();
    Tile tile = requireNonNull(source.tile);
    String mnemonic = hop.mnemonic();
    if (hop.leaving() == Hop.Sharing.ALL) {
      mnemonic += reduction(leg);
    } else if (hop.left().length > 0) {
      mnemonic += unit(hop.left(), leg.before(), point);
    }
    int width = hop.isDoubleWidth() ? Chip.BUS_WORDS : tile.spread().width();
    return List.of(
        mnemonic, Operand.of(cells(tile, leg.read(), point), width, tile.shift()), destination);
  }

  private void receive(int index, long point) {
    Route.Leg leg = route.legs().get(index);
    Hop hop = leg.hop();
    Tile tile = requireNonNull(target.tile);
    int width = hop.isDoubleWidth() ? Chip.BUS_WORDS : tile.spread().width();
    @Nullable Word[] cells = cells(tile, leg.written(), point);
    Operand into = Operand.masked(cells, width);
    // All PEs take the first unit's data, and then each later unit takes its own.
    if (!written.add(into.cells().getFirst())) {
      for (int cycle = 0; cycle < cells.length; cycle++) {
        cells[cycle] = cells[cycle] == null ? Word.fresh(width) : cells[cycle];
      }
      into =
          Operand.of(cells, width, null)
              .with((hop.isDoubleWidth() ? "/ll" : "/") + mask(leg, point));
    }
    List<Object> parts = new ArrayList<>();
    if (route.turnsAround()) {
      parts.addAll(send(point, l1(hop, "i |")));
    }
    Object address = route.turnsAround() ? "i" : address(index, false, point);
    parts.addAll(List.of(hop.mnemonic(), l1(hop, address), into));
    listing.add(parts.toArray());
  }

  private String mask(Route.Leg leg, long point) {
    int[] entered = leg.hop().entered();
    int lowest = IntStream.of(entered).filter(slot -> leg.after()[slot] >= 0).min().orElseThrow();
    int[] weights = new int[Slot.COUNT];
    int number = 0;
    for (int slot : entered) {
      weights[slot] =
          leg.after()[slot] < 0 ? 0 : 1 << (slot - (lowest < Slot.MAB ? Slot.PE : Slot.MAB));
      number += Slot.bit(leg.after()[slot], point) * weights[slot];
    }
    if (number != maskedUnit) {
      maskedUnit = number;
      mask = listing.numbers().mask(weights, number);
    }
    return mask;
  }

  private void l2(int index, long point) {
    Route.Leg leg = route.legs().get(index);
    Hop hop = leg.hop();
    boolean down = hop.target() == Memory.L1BM;
    int[] contents = down ? leg.after() : leg.before();
    int member = 0;
    int free = Chip.L1BS_PER_L2B - 1;
    for (int slot : down ? hop.entered() : hop.left()) {
      int content = contents[slot];
      boolean all =
          down
              ? content == Slot.COPY
              : hop.leaving() == Hop.Sharing.ALL
                  || (leg.reduces() && Digits.has(pending.digits(), content));
      free &= ~(all ? 0 : 1 << (slot - Slot.L1B));
      member |= all ? 0 : Slot.bit(content, point) << (slot - Slot.L1B);
    }
    String set = free == Chip.L1BS_PER_L2B - 1 ? "" : "@" + member + "/" + free;
    String mnemonic =
        (down || hop.left().length == 0)
            ? hop.mnemonic() + set
            : free == 0 ? "l2bm@" + member : hop.mnemonic() + reduction(leg) + set;
    listing.add(
        mnemonic,
        (down ? "$lc" : "$lb") + address(index, false, point),
        (down ? "$lb" : "$lc") + address(index, true, point));
  }

  private void move(int index, long point, int merged) {
    Route.Leg leg = route.legs().get(index);
    Hop hop = leg.hop();
    boolean named = hop.leaving() == Hop.Sharing.ONE;
    int address = address(index, true, point);
    String from = named ? units(hop.left(), leg.before(), point) : "";
    String to = hop.entering() == Hop.Sharing.ONE ? units(hop.entered(), leg.after(), point) : "";
    if (hop.target() == Memory.DRAM) {
      int[] positions = Arrays.copyOf(leg.written(), Hop.window(hop.to()) + merged);
      int padding = 0;
      for (int bit = 0; bit < positions.length; bit++) {
        padding |= positions[bit] < 0 ? 1 << bit : 0;
      }
      int unused = padding;
      for (int group = 0; group < Chip.GROUPS; group++) {
        if (to.isEmpty() || to.equals("@" + group)) {
          requireNonNull(target.guard)
              .write(
                  group,
                  address,
                  1 << positions.length,
                  offset ->
                      (offset & unused) == 0
                          && valid.test((point & REAL) | Digits.spell(positions, offset)));
        }
      }
    }
    listing.add(
        hop.mnemonic() + (named ? "" : reduction(leg)) + "/n" + (MvFields.BLOCK << merged),
        operand(hop.source()) + address(index, false, point) + from,
        operand(hop.target()) + address + to);
  }

  private static String operand(Memory memory) {
    return (memory == Memory.L2BM ? "$l" : "$") + memory.letters();
  }

  /** Spells the group and the L2B that an MV names. */
  private static String units(int[] slots, int[] contents, long point) {
    int number = unit(slots, contents, point);
    return switch (slots.length) {
      case 0 -> "";
      case 1 -> "@." + number;
      case 2 -> "@" + number;
      default -> "@" + number / 2 + "." + number % 2;
    };
  }
}
