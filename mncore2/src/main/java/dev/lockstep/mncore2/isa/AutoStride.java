package dev.lockstep.mncore2.isa;

import dev.lockstep.core.BitField;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The auto-stride form of a PE word, the 292 bits of an {@code i} line. It has the fields of the
 * flat form in another order, with a stride in the place of each list of addresses.
 */
public final class AutoStride {
  public static final int BITS = 292;

  /** The fields in order, by the vendor's names: the width, and the position in a flat word. */
  private static final String TABLE =
      """
      - ll:2@0
      pe.mrc. imr:5@2 wl:1@7 target_rf0:1@8 target_rf1:1@9 target_tr:1@10 target_lm0:1@11
      pe.mrc. target_lm1:1@12 target_mr:1@13 zero:1@14 zero_sel:2@15 omr:4@17 ifsel:1@21
      pe.trc. write:1@22 isel:2@23
      pe.rfc0. write:1@25 isel:2@26 wadr:9@28 wadri:8 wwl:2@37 radr:9@41 radri:8 rwl:2@39
      pe.rfc1. write:1@50 isel:2@51 wadr:9@53 wadri:8 wwl:2@62 radr:9@66 radri:8 rwl:2@64
      pe.lm0. write:1@75 isel:2@76 adr:12@78 adri:11 tregadr:1@90 maadj:1@91 madpe:2@92 wl:2@94
      pe.lm1. write:1@96 isel:2@97 adr:12@99 adri:11 maadj:1@111 madpe:2@112 wl:2@114
      pe.mauc. dmode:2@116 enfma:1@118 mmode:1@119 round_out:1@120 mw:1@121 ma:4@122
      pe.mauc. mdw/side:1@130 readh:1@131 signa:1@126 signb:1@135 signc:1@127 exta:1@132 extb:1@133
      pe.mauc. extc:1@134 passa:1@128 zeroc:1@129 isela:3@136 iselb:3@139 iselc:3@142
      pe.aluc. dmode:2@145 aluop:5@147 is_unsigned:1@152 rounda:1@153 roundb:1@154 isela:4@155
      pe.aluc. iselb:3@159
      l1bm. bmode:2@166 lwrite:1@168 rmode:1@169 me:1@170 ladr:13@171 dmode:1@184 ext:1@185
      l1bm. round_out:1@186 mabadr/opcode:4@191 isel:3@195 wl:1@198 gwrite:1@199 gadr:10@200
      l2bm. lwrite:1@210 bdmode:2@211 ladr:11@213 l1adr:3@224 immode:3@227 dmode:2@230
      l2bm. opcode:4@232 darsend:1@236 darwrite:1@237
      - wd:8@238
      """;

  /** A field; a stride has no place in a flat word. */
  record Column(String name, BitField field, @Nullable BitField flat) {}

  /** Bits that both forms have in the same order. */
  private record Run(BitField field, BitField flat) {
    boolean leadsTo(Run next) {
      return next.field.position() == field.position() + field.width()
          && next.flat.position() == flat.position() + flat.width()
          && field.width() + next.field.width() < Integer.SIZE;
    }

    Run plus(Run next) {
      int width = field.width() + next.field.width();
      return new Run(new BitField(field.position(), width), new BitField(flat.position(), width));
    }
  }

  static final List<Column> COLUMNS = columns();
  private static final List<Run> RUNS = runs();

  /** The ports in the order of their strides. */
  static final List<PeFields.Port> PORTS =
      List.of(
          PeFields.port(Memory.GRF0, true), PeFields.port(Memory.GRF0, false),
          PeFields.port(Memory.GRF1, true), PeFields.port(Memory.GRF1, false),
          PeFields.port(Memory.LM0, true), PeFields.port(Memory.LM1, true));

  private static final List<BitField> STRIDES =
      COLUMNS.stream().filter(column -> column.flat() == null).map(Column::field).toList();

  private AutoStride() {}

  private static List<Column> columns() {
    List<Column> columns = new ArrayList<>();
    int position = 0;
    for (String row : TABLE.lines().toList()) {
      List<String> cells = List.of(row.split(" "));
      for (String cell : cells.subList(1, cells.size())) {
        String[] parts = cell.replace('@', ':').split(":", -1);
        int width = Integer.parseInt(parts[1]);
        BitField flat = parts.length > 2 ? new BitField(Integer.parseInt(parts[2]), width) : null;
        columns.add(
            new Column(
                cells.getFirst().replace("-", "") + parts[0], new BitField(position, width), flat));
        position += width;
      }
    }
    return List.copyOf(columns);
  }

  /** Joins the fields that are neighbours in both forms, so that copying takes fewer steps. */
  private static List<Run> runs() {
    List<Run> runs = new ArrayList<>();
    for (Column column : COLUMNS) {
      if (column.flat() != null) {
        Run run = new Run(column.field(), column.flat());
        runs.add(
            (!runs.isEmpty() && runs.getLast().leadsTo(run)) ? runs.removeLast().plus(run) : run);
      }
    }
    return List.copyOf(runs);
  }

  /** Tells whether every list of addresses in a word has a stride that fits. */
  static boolean holds(PeWord word) {
    boolean holds = true;
    for (int port = 0; port < PORTS.size(); port++) {
      holds &= stride(word, port) >= 0;
    }
    return holds;
  }

  /** Returns the bits of a word that it {@link #holds}. */
  static long[] encode(PeWord word) {
    long[] bits = BitField.newWord(BITS);
    for (Run run : RUNS) {
      run.field().set(bits, word.get(run.flat()));
    }
    for (int port = 0; port < PORTS.size(); port++) {
      STRIDES.get(port).set(bits, stride(word, port));
    }
    return bits;
  }

  /** Returns a port's stride, or -1 if it has none that fits. */
  private static int stride(PeWord word, int port) {
    List<BitField> addresses = PORTS.get(port).addresses();
    int wrap = (1 << addresses.getFirst().width()) - 1;
    int first = word.get(addresses.getFirst());
    int distance = (word.get(addresses.get(1)) - first) & wrap;
    int stride = distance >> word.get(PORTS.get(port).width());
    boolean fits = (stride >> STRIDES.get(port).width()) == 0;
    for (int cycle = 2; cycle < Chip.CYCLES; cycle++) {
      fits &= word.get(addresses.get(cycle)) == ((first + cycle * distance) & wrap);
    }
    return fits ? stride : -1;
  }

  /** Returns the flat word that does the same. */
  public static PeWord decode(long[] bits) {
    long[] flat = BitField.newWord(PeFields.BITS);
    for (Run run : RUNS) {
      run.flat().set(flat, run.field().get(bits));
    }
    PeFields.L1_MAB.set(flat, PeFields.L1_REDUCTION.get(flat));
    for (int i = 0; i < PORTS.size(); i++) {
      List<BitField> addresses = PORTS.get(i).addresses();
      int distance = STRIDES.get(i).get(bits) << PORTS.get(i).width().get(flat);
      for (int cycle = 1; cycle < Chip.CYCLES; cycle++) {
        BitField address = addresses.get(cycle);
        address.set(
            flat, (addresses.getFirst().get(flat) + cycle * distance) % (1 << address.width()));
      }
    }
    return new PeWord(flat);
  }

  /** Returns where a field of the flat form lies in this one. */
  public static BitField place(BitField flat) {
    for (Column column : COLUMNS) {
      if (column.flat() != null && column.flat().position() == flat.position()) {
        return column.field();
      }
    }
    throw new IllegalArgumentException(flat + " has no place in an auto-stride word");
  }
}
