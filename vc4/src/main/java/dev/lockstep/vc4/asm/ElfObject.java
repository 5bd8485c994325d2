package dev.lockstep.vc4.asm;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.lockstep.vc4.asm.Assembly.Export;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes a relocatable object for 32-bit ARM, in the format of the System V ABI: the header, the
 * words as {@code .rodata}, the symbols, all names, and the table of sections.
 */
public final class ElfObject {
  private static final int HEADER_BYTES = 52;
  private static final int SECTION_BYTES = 40;
  private static final int SYMBOL_BYTES = 16;

  /** The header, padded to the alignment of the words. */
  private static final int WORDS_AT = 56;

  /** "ELF", 32 bits, little-endian, version 1. */
  private static final long IDENTITY = 0x00_01_01_01_46_4c_45_7fL;

  private static final short RELOCATABLE = 1;
  private static final short ARM = 40;
  private static final int EABI_5 = 0x0500_0000;

  private static final int PROGRAM_BITS = 1;
  private static final int SYMBOL_TABLE = 2;
  private static final int STRING_TABLE = 3;
  private static final int ALLOCATED = 2;
  private static final byte GLOBAL_OBJECT = 0x11;
  private static final short ABSOLUTE = (short) 0xfff1;

  /** After the null section. The empty note tells the linker that the stack need not execute. */
  private static final List<String> SECTIONS =
      List.of(".rodata", ".symtab", ".strtab", ".note.GNU-stack");

  private static final short WORDS_SECTION = 1;
  private static final short NAMES_SECTION = 3;

  private ElfObject() {}

  /**
   * Returns the file.
   *
   * @param name the symbol for the words, beside which there are NAME_end and NAME_size, or null
   */
  public static byte[] of(Assembly assembly, @Nullable String name) {
    int size = assembly.program().bytes();
    List<Export> symbols = symbols(assembly, name);
    StringBuilder names = new StringBuilder("\0" + String.join("\0", SECTIONS) + "\0");
    ByteBuffer table = writer(new byte[(1 + symbols.size()) * SYMBOL_BYTES]).position(SYMBOL_BYTES);
    for (Export symbol : symbols) {
      table.putInt(names.length()).putInt(symbol.value());
      table.putInt(symbol.name().equals(name) ? size : 0).put(GLOBAL_OBJECT).put((byte) 0);
      table.putShort(symbol.isOffset() ? WORDS_SECTION : ABSOLUTE);
      names.append(symbol.name()).append('\0');
    }
    int tableAt = WORDS_AT + size;
    int namesAt = tableAt + table.capacity();
    int sectionsAt = Math.ceilDiv(namesAt + names.length(), Integer.BYTES) * Integer.BYTES;

    byte[] bytes = new byte[sectionsAt + (1 + SECTIONS.size()) * SECTION_BYTES];
    ByteBuffer file = writer(bytes);
    file.putLong(IDENTITY).putLong(0).putShort(RELOCATABLE).putShort(ARM).putInt(1);
    // It has no entry point and no program headers.
    file.putLong(0).putInt(sectionsAt).putInt(EABI_5).putShort((short) HEADER_BYTES).putInt(0);
    file.putShort((short) SECTION_BYTES).putShort((short) (1 + SECTIONS.size()));
    file.putShort(NAMES_SECTION).position(WORDS_AT).put(Programs.toBytes(assembly.program()));
    file.put(table.flip()).put(names.toString().getBytes(US_ASCII));
    // Type, flags, address, offset, size, link, first global symbol, alignment, size of an entry.
    int[][] sections = {
      {PROGRAM_BITS, ALLOCATED, 0, WORDS_AT, size, 0, 0, Long.BYTES, 0},
      {SYMBOL_TABLE, 0, 0, tableAt, table.capacity(), NAMES_SECTION, 1, 4, SYMBOL_BYTES},
      {STRING_TABLE, 0, 0, namesAt, names.length(), 0, 0, 1, 0},
      {PROGRAM_BITS, 0, 0, sectionsAt, 0, 0, 0, 1, 0}
    };
    file.position(sectionsAt + SECTION_BYTES);
    for (int i = 0; i < sections.length; i++) {
      file.putInt(names.indexOf(SECTIONS.get(i)));
      for (int field : sections[i]) {
        file.putInt(field);
      }
    }
    return bytes;
  }

  /** A symbol that the program exports takes the place of a predefined one of the same name. */
  private static List<Export> symbols(Assembly assembly, @Nullable String name) {
    List<Export> symbols = new ArrayList<>();
    if (name != null) {
      int size = assembly.program().bytes();
      symbols.add(new Export(name, 0, true));
      symbols.add(new Export(name + "_end", size, true));
      symbols.add(new Export(name + "_size", size, false));
    }
    for (Export export : assembly.exports()) {
      symbols.removeIf(predefined -> predefined.name().equals(export.name()));
    }
    symbols.addAll(assembly.exports());
    return symbols;
  }

  private static ByteBuffer writer(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
