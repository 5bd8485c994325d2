package dev.lockstep.vc4.asm;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.asm.Statement.Arguments;
import dev.lockstep.vc4.asm.Statement.Phrase;
import dev.lockstep.vc4.asm.Symbol.Binding;
import dev.lockstep.vc4.asm.Symbol.Routine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs the statements of a program once: its macros, functions, loops and conditions. */
final class Pass {
  private static final int MAX_INCLUDES = 4096;

  final Ledger ledger = new Ledger();
  final Symbols symbols = new Symbols();
  final Labels labels;
  final Layout layout;

  private final Includes includes;
  private final Placing placing;

  /** By the including file and the name there, so that no loop or recursion reads a file again. */
  private final Map<List<String>, List<Statement>> included = new HashMap<>();

  private int openCalls;
  private @Nullable Value result;

  Pass(Assembler options, Map<String, Labels.Place> earlier) {
    this.includes = options.includes();
    this.labels = new Labels(earlier, ledger);
    this.layout = new Layout(labels, ledger, options.pairedLoads());
    this.placing = new Placing(this, layout);
  }

  void run(List<Source> sources) {
    for (Source source : sources) {
      runScoped(Outline.of(source, ledger));
    }
  }

  /** Gives the program, or throws all the mistakes. */
  Assembly finish() {
    if (!ledger.hasStopped()) {
      labels.reportUndefined();
    }
    ledger.throwIfWrong();
    layout.finish();
    ledger.throwIfWrong();
    List<Assembly.Export> exports = new ArrayList<>();
    for (Map.Entry<String, Value> export : placing.exports.entrySet()) {
      exports.add(
          export.getValue() instanceof Value.Label label
              ? new Assembly.Export(export.getKey(), (int) labels.address(label), true)
              : new Assembly.Export(
                  export.getKey(), ((Value.Int) export.getValue()).bits(), false));
    }
    return Assembly.of(layout.slots, labels.named(), exports, ledger.warnings);
  }

  private void runScoped(List<Statement> block) {
    int outer = symbols.enter();
    runBlock(block);
    symbols.leave(outer);
  }

  /** Reports each statement's mistake and goes on, except that one in a function ends the call. */
  private void runBlock(List<Statement> block) {
    Expansion expansion = ledger.expansion;
    int depth = ledger.depth;
    int calls = openCalls;
    int scope = symbols.level();
    for (int i = 0; i < block.size() && !ledger.hasStopped(); i++) {
      try {
        ledger.descend(block.get(i).span);
        execute(block.get(i));
      } catch (InputException mistake) {
        if (calls > 0) {
          throw mistake;
        }
        // Nothing has been unwound yet, so the report shows where the mistake was.
        mistake.diagnostics().forEach(ledger::error);
        ledger.expansion = expansion;
        openCalls = 0;
        symbols.leave(scope);
      }
      ledger.depth = depth;
    }
  }

  private void execute(Statement statement) {
    switch (statement.directive) {
      case CODE -> code(statement);
      case SET, CONST, LOCAL_SET, LOCAL_CONST -> define(statement);
      case UNSET, LOCAL_UNSET -> unset(statement);
      case MACRO -> statement.arguments(this).name().macro = routine(statement, null);
      case FUNCTION -> statement.arguments(this).name().function = routine(statement, null);
      case IF, IF_SET -> choose(statement);
      case REPEAT, FOR_EACH -> loop(statement);
      case LOCAL -> {
        statement.arguments(this);
        runScoped(statement.body);
      }
      case INCLUDE -> include(statement);
      case ASSERT -> {
        if (statement.arguments(this).value().integer(this) == 0) {
          throw Mistake.at(statement.span, "assert", "`" + statement.text() + "` does not hold");
        }
      }
      case UNKNOWN -> {
        String name = ExprParser.word(statement.cursor());
        throw Mistake.unknown(statement.span, "directive", name, Directive.BY_NAME.keySet());
      }
      default -> {
        if (openCalls > 0) {
          throw Mistake.at(statement.span, "function", "a function cannot place code or data");
        }
        placing.execute(statement);
      }
    }
  }

  private void code(Statement statement) {
    if (openCalls > 0) {
      Value value = statement.arguments(this).value().eval(this);
      if (result != null) {
        throw Mistake.at(statement.span, "function", "the function has a result already");
      }
      result = value;
      return;
    }
    Statement.Code code = statement.code(this);
    if (code.phrases().isEmpty()) {
      return;
    }
    Phrase first = code.phrases().getFirst();
    Routine macro = first.name().macro;
    if (macro != null && code.phrases().size() == 1 && first.suffixes().isEmpty()) {
      int outer = enter("macro", first.name(), macro, first.operands(), first.span());
      runBlock(macro.body());
      leave(outer);
      return;
    }
    try {
      List<Operation> operations = new ArrayList<>(2);
      for (Phrase phrase : code.phrases()) {
        Operation.read(phrase, this, operations);
      }
      layout.instruction(operations, code, statement.span);
    } catch (InputException mistake) {
      // The labels after it keep their addresses, which may mend it in the next pass.
      layout.placeholder(statement.span);
      throw mistake;
    }
  }

  Value call(Expr.Call call) {
    Symbol name = call.function();
    Routine function = name.function;
    if (function == null) {
      List<String> known = symbols.names(symbol -> symbol.function != null, Map.of());
      throw Mistake.unknown(call.span(), "function", name.name, known);
    }
    int outer = enter("function", name, function, call.arguments(), call.span());
    Value outerResult = openCalls++ > 0 ? result : null;
    result = function.formula() == null ? null : function.formula().nested(this);
    runBlock(function.body());
    Value value = result;
    if (value == null) {
      throw Mistake.at(function.definition(), "function", "the function gives no result");
    }
    result = outerResult;
    openCalls--;
    leave(outer);
    return value;
  }

  private int enter(String kind, Symbol name, Routine routine, List<Expr> arguments, Span use) {
    List<Symbol> parameters = routine.parameters();
    if (arguments.size() != parameters.size()) {
      String message =
          "`" + name.name + "` takes " + parameters.size() + " arguments, not " + arguments.size();
      throw new InputException(
          Diagnostic.error(use, "arguments", message)
              .withNote(routine.definition(), "it is defined here"));
    }
    Value[] values = evaluate(arguments);
    int outer = symbols.enter();
    for (int i = 0; i < values.length; i++) {
      symbols.setLocal(parameters.get(i), values[i], routine.definition());
    }
    ledger.expansion = new Expansion(kind, name.name, use, ledger.expansion);
    return outer;
  }

  private Value[] evaluate(List<Expr> expressions) {
    Value[] values = new Value[expressions.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = expressions.get(i).nested(this);
    }
    return values;
  }

  private void leave(int outer) {
    symbols.leave(outer);
    ledger.expansion = ledger.expansion == null ? null : ledger.expansion.outer();
  }

  private Routine routine(Statement statement, @Nullable Expr formula) {
    return new Routine(
        statement.arguments(this).parameters(), statement.body, formula, statement.span);
  }

  private void define(Statement statement) {
    Arguments arguments = statement.arguments(this);
    Symbol symbol = arguments.name();
    if (arguments.hasParameters()) {
      symbol.function = routine(statement, arguments.value());
      return;
    }
    Directive directive = statement.directive;
    boolean local = directive == Directive.LOCAL_SET || directive == Directive.LOCAL_CONST;
    Binding old = !local ? symbol.global : symbols.isLocalHere(symbol) ? symbol.local : null;
    if ((directive == Directive.CONST || directive == Directive.LOCAL_CONST)
        && old != null
        && !old.at().file().equals(Includes.STANDARD.name())) {
      throw new InputException(
          Diagnostic.error(statement.span, "constant", "`" + symbol.name + "` has a value already")
              .withNote(old.at(), "it was given here"));
    }
    Value value = arguments.value().eval(this);
    if (local) {
      symbols.setLocal(symbol, value, statement.span);
    } else {
      symbol.global = new Binding(value, statement.span, 0, null);
    }
  }

  private void unset(Statement statement) {
    Symbol symbol = statement.arguments(this).name();
    boolean local = statement.directive == Directive.LOCAL_UNSET;
    if (local ? !symbols.unsetLocal(symbol) : symbol.global == null) {
      ledger.warn(statement.span, "unset", "`" + symbol.name + "` has no value to remove");
    } else if (!local) {
      symbol.global = null;
    }
  }

  private void choose(Statement first) {
    for (Statement branch = first; branch != null; branch = branch.otherwise) {
      boolean taken =
          switch (branch.directive) {
            case IF_SET -> branch.arguments(this).name().binding() != null;
            case ELSE -> true;
            default -> branch.arguments(this).value().integer(this) != 0;
          };
      if (taken) {
        runBlock(branch.body);
        return;
      }
    }
  }

  private void loop(Statement statement) {
    Arguments arguments = statement.arguments(this);
    Value[] items = statement.directive == Directive.FOR_EACH ? evaluate(arguments.values()) : null;
    int count =
        items != null
            ? items.length
            : arguments.value().integer(this, "the count", 0, Ledger.MAX_STEPS);
    int outer = symbols.enter();
    for (int i = 0; i < count && !ledger.hasStopped(); i++) {
      ledger.step(statement.span);
      symbols.setLocal(
          arguments.name(), items != null ? items[i] : new Value.Int(i), statement.span);
      runBlock(statement.body);
    }
    symbols.leave(outer);
  }

  private void include(Statement statement) {
    String quoted = statement.text();
    boolean angled = quoted.startsWith("<") && quoted.endsWith(">");
    if (quoted.length() < 3 || !(angled || (quoted.startsWith("\"") && quoted.endsWith("\"")))) {
      throw Mistake.at(statement.span, "syntax", "expected \"file\" or <file>");
    }
    String name = quoted.substring(1, quoted.length() - 1);
    List<String> key = List.of(statement.span.file(), quoted);
    Source source = included.containsKey(key) ? null : includes.find(name, angled, statement.span);
    if (source != null && included.size() == MAX_INCLUDES) {
      throw ledger.limit(
          statement.span, "the program includes more than " + MAX_INCLUDES + " files");
    }
    int outer = symbols.enter();
    ledger.expansion = new Expansion("file", name, statement.span, ledger.expansion);
    if (source != null) {
      included.put(key, Outline.of(source, ledger));
    }
    runBlock(included.getOrDefault(key, List.of()));
    leave(outer);
  }
}
