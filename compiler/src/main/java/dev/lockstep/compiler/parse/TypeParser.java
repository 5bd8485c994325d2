package dev.lockstep.compiler.parse;

import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.compiler.tree.Qualified;
import dev.lockstep.compiler.tree.Struct;
import dev.lockstep.compiler.tree.Symbol;
import dev.lockstep.compiler.tree.Variable;
import dev.lockstep.core.InputException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Parses specifiers, declarators, structs and enums. */
final class TypeParser {
  private static final Map<String, Space> SPACES =
      Map.of(
          "global",
          Space.GLOBAL,
          "local",
          Space.LOCAL,
          "constant",
          Space.CONSTANT,
          "private",
          Space.PRIVATE);

  /** Words that may be spelled with two underscores before them, or around them. */
  private static final Set<String> QUALIFIERS =
      Set.of(
          "const",
          "volatile",
          "restrict",
          "global",
          "local",
          "constant",
          "private",
          "read_only",
          "write_only",
          "read_write");

  private static final Set<String> STORAGE =
      Set.of("typedef", "static", "extern", "inline", "kernel", "register", "auto");
  private static final Set<String> INTEGER_WORDS =
      Set.of("signed", "unsigned", "char", "short", "int", "long");
  private static final Set<String> COMPOUND_WORDS = Set.of("struct", "union", "enum", "typeof");
  private static final int MAX_DERIVATIONS = 64;
  private static final int MAX_MEMBERS = 4096;

  private final Parser parser;
  private final Tokens in;
  private final Scopes scopes;

  /** What comes before the declarators. */
  record Specifiers(Qualified type, int alignment, Set<String> storage, Attributes attributes) {
    boolean has(String word) {
      return storage.contains(word);
    }
  }

  /**
   * A name and its type; for a function, the type that it returns.
   *
   * @param alignment what its attributes or its typedef ask for
   */
  record Declarator(
      @Nullable Token name,
      Qualified type,
      int alignment,
      @Nullable List<Variable> parameters,
      Attributes attributes) {
    Token required(Tokens in) {
      return name != null ? name : in.name();
    }
  }

  TypeParser(Parser parser, Tokens in, Scopes scopes) {
    this.parser = parser;
    this.in = in;
    this.scopes = scopes;
  }

  private static String word(Token token) {
    return !token.isName()
        ? ""
        : token.text().startsWith("__") ? token.text().replace("__", "") : token.text();
  }

  /** Tells whether a declaration or the name of a type begins with a token. */
  boolean begins(Token token) {
    String word = word(token);
    return QUALIFIERS.contains(word)
        || STORAGE.contains(word)
        || INTEGER_WORDS.contains(word)
        || COMPOUND_WORDS.contains(word)
        || word.equals("_Static_assert")
        || (token.isName() && scopes.type(token.text()) != null);
  }

  /** Reads a qualifier, if one is next, and returns the type with it. */
  private @Nullable Qualified qualifier(Qualified type) {
    String word = word(in.peek());
    if (!QUALIFIERS.contains(word)) {
      return null;
    }
    in.next();
    return new Qualified(
        type.type(),
        SPACES.getOrDefault(word, type.space()),
        type.isConst() || word.equals("const"),
        type.isVolatile() || word.equals("volatile"));
  }

  /** specifiers = {qualifier | storage | attributes | type specifier}. */
  Specifiers specifiers() {
    Qualified qualifiers = Qualified.plain(Basic.VOID);
    Qualified named = null;
    int alignment = 1;
    List<String> integer = new ArrayList<>();
    Set<String> storage = new HashSet<>();
    Attributes attributes = new Attributes();
    while (true) {
      attributes.read(parser);
      String word = word(in.peek());
      Qualified more = qualifier(qualifiers);
      if (more != null) {
        qualifiers = more;
      } else if (STORAGE.contains(word)) {
        storage.add(word(in.next()));
      } else if (named == null && INTEGER_WORDS.contains(word)) {
        integer.add(word(in.next()));
      } else if (named == null && integer.isEmpty()) {
        alignment =
            scopes.find(in.peek().text()) instanceof Symbol.Alias alias ? alias.alignment() : 1;
        named = named(in.peek());
      } else if (Scopes.isReserved(word)
          || INTEGER_WORDS.contains(word)
          || COMPOUND_WORDS.contains(word)) {
        throw in.peek()
            .error(
                "syntax",
                "cannot combine with previous '" + in.peek(-1).text() + "' declaration specifier");
      } else {
        return new Specifiers(
            qualifiers.over(named != null ? named : Qualified.plain(integer(integer))),
            alignment,
            storage,
            attributes);
      }
    }
  }

  private Basic integer(List<String> words) {
    long sizes =
        words.stream()
            .filter(word -> !word.endsWith("signed") && !word.equals("int"))
            .distinct()
            .count();
    if (sizes > 1 || (words.contains("signed") && words.contains("unsigned"))) {
      throw in.peek(-1).error("type", "'" + String.join(" ", words) + "' is invalid");
    }
    int bytes =
        words.contains("char") ? 1 : words.contains("short") ? 2 : words.contains("long") ? 8 : 4;
    return Basic.integer(bytes, !words.contains("unsigned"));
  }

  private Qualified named(Token token) {
    if (!token.isName()) {
      throw Tokens.unexpected(token, "a type");
    }
    in.next();
    Qualified type =
        switch (word(token)) {
          case "struct", "union" -> Qualified.plain(in.nested(() -> struct(token.is("union"))));
          case "enum" -> Qualified.plain(enumeration());
          case "typeof" -> Qualified.plain(parser.expressions.measured());
          default -> scopes.type(token.text());
        };
    if (type == null) {
      throw scopes.unknown(token, "unknown type name", List.of());
    }
    return type;
  }

  /**
   * struct = attributes [tag] ["{" {specifiers [declarator {"," declarator}] ";"} "}" attributes].
   */
  private Struct struct(boolean isUnion) {
    Attributes attributes = new Attributes().read(parser);
    Token tag = in.at("{") ? in.peek() : in.name();
    Struct struct = tag.isName() ? scopes.tag(tag, isUnion, in.at("{")) : new Struct(isUnion, "");
    if (!in.accept("{")) {
      return struct;
    }
    List<Declarator> members = new ArrayList<>();
    while (!in.accept("}")) {
      members(members);
    }
    attributes.read(parser);
    boolean isNext =
        begins(in.peek())
            && !QUALIFIERS.contains(word(in.peek()))
            && in.peek().line() > in.peek(-1).line();
    if (isNext && !in.peek(1).is(";") && !in.peek(1).is(",")) {
      in.expect(";", "after " + (isUnion ? "union" : "struct"));
    }
    if (struct.bytes() > 0) {
      throw tag.error("redefinition", "redefinition of '" + tag.text() + "'");
    }
    List<Struct.Member> laid = new ArrayList<>();
    for (Declarator member : members) {
      boolean packed = attributes.has("packed") || member.attributes().has("packed");
      Token name = member.name();
      laid.add(
          new Struct.Member(
              name == null ? "" : name.text(),
              member.type(),
              Math.max(packed ? 1 : member.type().type().alignment(), member.alignment())));
    }
    if (!struct.complete(laid, attributes.alignment())) {
      throw tooLarge(tag);
    }
    return struct;
  }

  private void members(List<Declarator> members) {
    Specifiers specifiers = specifiers();
    if (in.at(";")
        && specifiers.type().type().bytes() > 0
        && specifiers.type().type() instanceof Struct) {
      members.add(new Declarator(null, specifiers.type(), 1, null, specifiers.attributes()));
    }
    for (boolean more = !in.at(";"); more; more = in.accept(",")) {
      Declarator member = declarator(specifiers);
      Token name = member.required(in);
      if (in.at(":")) {
        throw name.error("type", "bit-fields are not supported in OpenCL");
      }
      if (member.type().type().bytes() == 0 || member.parameters() != null) {
        throw name.error("type", "field has incomplete type '" + member.type() + "'");
      }
      if (members.stream()
          .map(Declarator::name)
          .anyMatch(other -> other != null && other.is(name.text()))) {
        throw name.error("redefinition", "duplicate member '" + name.text() + "'");
      }
      if (members.size() >= MAX_MEMBERS) {
        throw name.error("limit", "a struct has at most " + MAX_MEMBERS + " members");
      }
      members.add(member);
    }
    in.expect(";", "at end of declaration list");
  }

  /** enum = [tag] ["{" name ["=" constant] {"," name ["=" constant]} [","] "}"]. */
  private Basic enumeration() {
    new Attributes().read(parser);
    if (!in.at("{")) {
      in.name();
    }
    if (in.accept("{")) {
      int value = 0;
      do {
        Token name = in.name();
        value = in.accept("=") ? (int) parser.expressions.constant() : value;
        scopes.declare(name, new Symbol.Enumerator(value++));
      } while (in.accept(",") && !in.at("}"));
      in.expect("}");
    }
    return Basic.INT;
  }

  /** type name = specifiers declarator, with no name in it. */
  Qualified typeName() {
    Declarator declarator = declarator(specifiers());
    Token name = declarator.name();
    if (name != null) {
      throw Tokens.unexpected(name, "')'");
    }
    return declarator.type();
  }

  /** declarator = derivations [parameters] attributes. */
  Declarator declarator(Specifiers specifiers) {
    Attributes attributes = specifiers.attributes().copy();
    List<UnaryOperator<Qualified>> derivations = new ArrayList<>();
    Token start = in.peek();
    Token name = derivations(derivations, attributes);
    List<Variable> parameters = in.at("(") ? in.nested(this::parameters) : null;
    attributes.read(parser);
    if (parameters != null && (name == null || (start.is("(") && !derivations.isEmpty()))) {
      throw start.error("type", "pointers to functions are not allowed");
    }
    Qualified type = specifiers.type();
    if (derivations.size() + depth(type.type()) > MAX_DERIVATIONS) {
      throw start.error(
          "limit", "a type has more than " + MAX_DERIVATIONS + " levels of pointers and arrays");
    }
    if (type.type() instanceof Basic basic && basic != Basic.VOID) {
      type = type.with(basic.times(attributes.lanes()));
    }
    int alignment = specifiers.alignment();
    for (UnaryOperator<Qualified> derivation : derivations) {
      type = derivation.apply(type);
      alignment = type.type() instanceof CType.Pointer ? 1 : alignment;
    }
    return new Declarator(
        name, type, Math.max(alignment, attributes.alignment()), parameters, attributes);
  }

  private static int depth(CType type) {
    return switch (type) {
      case CType.Pointer pointer -> 1 + depth(pointer.target().type());
      case CType.Array array -> 1 + depth(array.element());
      default -> 0;
    };
  }

  /**
   * derivations = {"*" {qualifier}} [name | "(" derivations ")"] {"[" [constant] "]"}. They apply
   * in the order added.
   */
  private @Nullable Token derivations(
      List<UnaryOperator<Qualified>> derivations, Attributes attributes) {
    while (in.accept("*")) {
      Qualified own = qualifiers(attributes);
      derivations.add(
          target -> own.with(new CType.Pointer(parser.inLibrary ? target.in(Space.ANY) : target)));
    }
    int outer = derivations.size();
    Token name = null;
    boolean isNameNext = in.peek(1).isName() && !begins(in.peek(1));
    if (in.at("(") && (isNameNext || in.peek(1).is("*") || in.peek(1).is("("))) {
      in.next();
      name =
          in.nested(() -> Optional.ofNullable(derivations(derivations, attributes))).orElse(null);
      in.expect(")");
    } else if (in.peek().isName() && !Attributes.begins(in.peek())) {
      name = in.name();
    }
    while (in.at("[")) {
      Token bracket = in.next();
      in.accept("static");
      qualifiers(attributes);
      long length = in.at("]") ? 0 : length();
      in.expect("]");
      derivations.add(outer, element -> element.with(array(element.type(), length, bracket)));
    }
    return name;
  }

  private Qualified qualifiers(Attributes attributes) {
    Qualified all = Qualified.plain(Basic.VOID);
    for (Qualified more = all; more != null; more = qualifier(all)) {
      all = more;
      attributes.read(parser);
    }
    return all;
  }

  private long length() {
    Token start = in.peek();
    long length = parser.expressions.constant("variable length arrays are not supported in OpenCL");
    if (length <= 0) {
      throw start.error("type", "array size must be positive, not " + length);
    }
    return length;
  }

  static CType array(CType element, long length, Token at) {
    if (element.bytes() == 0) {
      throw at.error("type", "array has incomplete element type '" + element + "'");
    }
    if (length > CType.MAX_BYTES / element.bytes()) {
      throw tooLarge(at);
    }
    return new CType.Array(element, (int) length);
  }

  private static InputException tooLarge(Token at) {
    return at.error("limit", "a type has at most " + CType.MAX_BYTES + " bytes");
  }

  /** parameters = "(" ["void" | specifiers declarator {"," specifiers declarator}] ")". */
  private List<Variable> parameters() {
    in.expect("(");
    List<Variable> parameters = new ArrayList<>();
    if (in.at("void") && in.peek(1).is(")")) {
      in.next();
    }
    for (boolean more = !in.at(")"); more; more = in.accept(",")) {
      Token start = in.peek();
      if (start.is("...")) {
        throw start.error("type", "variadic functions are not allowed in OpenCL");
      }
      Declarator declarator = declarator(specifiers());
      Qualified type = declarator.type();
      type =
          type.type() instanceof CType.Array array
              ? Qualified.plain(new CType.Pointer(type.with(array.element())))
              : type;
      if (type.space() != Space.PRIVATE
          || type.type().bytes() == 0
          || declarator.parameters() != null) {
        throw start.error(
            "type",
            type.space() != Space.PRIVATE
                ? "parameter may not be qualified with an address space"
                : "parameter has incomplete type '" + type + "'");
      }
      parameters.add(
          new Variable(
              Objects.requireNonNullElse(
                  declarator.name(), start.as(Token.Kind.NAME, "#" + parameters.size())),
              type));
    }
    in.expect(")");
    return parameters;
  }
}
