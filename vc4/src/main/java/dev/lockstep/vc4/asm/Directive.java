package dev.lockstep.vc4.asm;

import java.util.HashMap;
import java.util.Map;

/** The kinds of statement, each with the form of its arguments and its spellings. */
enum Directive {
  /** Instructions or a use of a macro; in a function, its result. */
  CODE(Form.NOTHING),
  LABEL(Form.NOTHING),
  UNKNOWN(Form.NOTHING),
  SET(Form.DEFINITION, "set", "equ", "define"),
  CONST(Form.DEFINITION, "const"),
  LOCAL_SET(Form.DEFINITION, "lset"),
  LOCAL_CONST(Form.DEFINITION, "lconst"),
  UNSET(Form.NAME, "unset", "undef"),
  LOCAL_UNSET(Form.NAME, "lunset"),
  ASSERT(Form.VALUE, "assert"),
  INCLUDE(Form.PATH, "include"),
  MACRO(Form.SIGNATURE, "macro"),
  END_MACRO(Form.NOTHING, "endm"),
  FUNCTION(Form.SIGNATURE, "func"),
  END_FUNCTION(Form.NOTHING, "endf", "endfunc"),
  REPEAT(Form.NAMED_VALUE, "rep"),
  FOR_EACH(Form.NAMED_VALUES, "foreach"),
  END_LOOP(Form.NOTHING, "endr", "endrep", "endfor"),
  IF(Form.VALUE, "if"),
  IF_SET(Form.NAME, "ifset"),
  ELSE_IF(Form.VALUE, "elseif", "elif"),
  ELSE(Form.NOTHING, "else"),
  END_IF(Form.NOTHING, "endif"),
  LOCAL(Form.NOTHING, "local"),
  END_LOCAL(Form.NOTHING, "endloc"),
  BACK(Form.VALUE, "back"),
  END_BACK(Form.NOTHING, "endb", "endback"),
  CLONE(Form.VALUES, "clone"),
  ALIGN(Form.VALUES, "align"),
  GLOBAL(Form.VALUES, "global"),
  TEXT(Form.NOTHING, "code", "text"),
  READ_ONLY_DATA(Form.NOTHING, "rodata"),
  INT1(Form.VALUES, "bit", "int1"),
  INT2(Form.VALUES, "int2"),
  INT4(Form.VALUES, "int4"),
  INT8(Form.VALUES, "byte", "int8"),
  INT16(Form.VALUES, "short", "word", "int16"),
  INT32(Form.VALUES, "int", "dword", "int32"),
  INT64(Form.VALUES, "long", "qword", "int64"),
  FLOAT16(Form.VALUES, "half", "float16"),
  FLOAT32(Form.VALUES, "float", "float32"),
  FLOAT64(Form.VALUES, "double", "float64");

  /** What follows a directive's name. */
  enum Form {
    NOTHING,
    NAME,
    VALUE,
    VALUES,
    NAMED_VALUE,
    NAMED_VALUES,
    /** A name and a value, or a name, parameters in brackets and a formula. */
    DEFINITION,
    SIGNATURE,
    PATH
  }

  static final Map<String, Directive> BY_NAME = new HashMap<>();

  static {
    for (Directive directive : values()) {
      for (String name : directive.names) {
        BY_NAME.put(name, directive);
      }
    }
  }

  final Form form;

  @SuppressWarnings("ImmutableEnumChecker") // Never written after construction.
  private final String[] names;

  Directive(Form form, String... names) {
    this.form = form;
    this.names = names;
  }

  String spelling() {
    return "`." + names[0] + "`";
  }

  /** Returns the directive that closes this one's block, or this one if it opens none. */
  Directive closer() {
    return switch (this) {
      case MACRO -> END_MACRO;
      case FUNCTION -> END_FUNCTION;
      case REPEAT, FOR_EACH -> END_LOOP;
      case IF, IF_SET, ELSE_IF, ELSE -> END_IF;
      case LOCAL -> END_LOCAL;
      default -> this;
    };
  }

  boolean isData() {
    return compareTo(INT1) >= 0;
  }

  boolean isFloatData() {
    return compareTo(FLOAT16) >= 0;
  }

  /** Returns the width of a data directive's items. */
  int bits() {
    return isFloatData()
        ? 16 << (ordinal() - FLOAT16.ordinal())
        : 1 << (ordinal() - INT1.ordinal());
  }
}
