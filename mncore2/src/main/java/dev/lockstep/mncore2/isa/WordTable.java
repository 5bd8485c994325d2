package dev.lockstep.mncore2.isa;

import dev.lockstep.core.BitField;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Writes machine words field by field, as the vendor's {@code --print-csv} does. */
public final class WordTable {
  private static final String MV_HEADER =
      "m,valid,mmode,tmode,destid,srcid,dmode,mvid,indirect,adra,adrb,nw,priority";
  private static final List<BitField> MV_FIELDS =
      List.of(
          MvFields.VALID,
          MvFields.ROUTE,
          MvFields.MODE,
          MvFields.DESTINATION_UNIT,
          MvFields.SOURCE_UNIT,
          MvFields.PRECISION,
          MvFields.TAG,
          MvFields.INDIRECT,
          MvFields.WIDE_ADDRESS,
          MvFields.NARROW_ADDRESS,
          MvFields.CHUNKS,
          MvFields.PRIORITY);

  private WordTable() {}

  /**
   * Writes the table. The header names the auto-stride fields in both modes, as the vendor's does.
   */
  public static void write(Program program, InstructionMode mode, Appendable out)
      throws IOException {
    mode.check(program);
    out.append(
        AutoStride.COLUMNS.stream()
            .map(AutoStride.Column::name)
            .collect(Collectors.joining(",", "i,", "\n")));
    out.append(MV_HEADER).append('\n');
    boolean flat = mode == InstructionMode.FLAT;
    List<BitField> fields =
        flat ? flatFields() : AutoStride.COLUMNS.stream().map(AutoStride.Column::field).toList();
    for (Program.Entry entry : program.entries()) {
      if (entry.statement() instanceof PeWord word) {
        row(out, flat ? 'j' : 'i', fields, flat ? word.bits() : AutoStride.encode(word));
      } else if (entry.statement() instanceof MvWord word) {
        row(out, 'm', MV_FIELDS, word.bits());
      } else {
        out.append(
                entry.statement().asmLine().replaceFirst("\\s*[#!].*", "").replaceAll("\\s+", ","))
            .append('\n');
      }
    }
  }

  private static List<BitField> flatFields() {
    List<BitField> fields =
        new ArrayList<>(List.of(new BitField(162, 2), new BitField(164, 2), PeFields.L1_MAB));
    AutoStride.COLUMNS.stream()
        .map(AutoStride.Column::flat)
        .filter(Objects::nonNull)
        .forEach(fields::add);
    AutoStride.PORTS.forEach(port -> fields.addAll(port.addresses().subList(1, Chip.CYCLES)));
    fields.sort(Comparator.comparingInt(BitField::position));
    return fields;
  }

  /** The form {@code ="0110"} keeps a spreadsheet from dropping the zeros. */
  private static void row(Appendable out, char kind, List<BitField> fields, long[] bits)
      throws IOException {
    out.append(kind).append(',');
    for (BitField field : fields) {
      out.append("=\"").append(field.digits(bits)).append("\",");
    }
    out.append('\n');
  }
}
