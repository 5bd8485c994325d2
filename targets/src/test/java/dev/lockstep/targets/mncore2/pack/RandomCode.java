package dev.lockstep.targets.mncore2.pack;

import dev.lockstep.mncore2.isa.Memory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Random input for the packer, and beside it plain VSM of the same meaning: each virtual name has
 * cells of its own, each operand goes through a register, and nops stand between all lines.
 */
final class RandomCode {
  /**
   * A, B and C are inputs, OUT is a destination, # a small number, and each & an address of its
   * own, so that transfers overlap wholly, in part or not at all; = joins alternatives.
   */
  private static final List<String> FORMS =
      """
      iadd A B %v1:l0v = iadd B A %v1:l0v
      iadd A B OUT
      lxor A B OUT
      ssub A B OUT ?m
      ulsub A B ?n
      iadd $peid A OUT
      lpassa A OUT
      lpassa/?m A OUT
      lpassa/1010 A OUT
      msr A OUT
      hmax Ar B OUT
      imm i"#" OUT
      immu i"#" OUT OUT
      fvfma A -B C OUT = fvfma -B A C OUT
      fvadd A B OUT ?n
      hvfma Ar B C OUT
      dvadd Ae B OUT
      COPY
      COPY
      lpassa A %h = iadd %zero A %h
      iand A %six $t,lpassa $lmt0v OUT
      iand A %six $t,lpassa B $lmt8v
      gbfn A %bf,gmwrite %bf $lx4,gbfn B %bf,gmfma $lx %bf C OUT
      dmwrite A $ly0
      dmread $ly0 OUT
      l1bmd+# A $lbi,l1bmd+# $lbi OUT
      l1bmrliadd A $lbi | l1bmm $lbi OUT
      l1bmm4@2 A $llbi | l1bmm4 $llbi %v2:ll0v
      l1bmm $llb32 %v3:ll0v
      l1bmd A $lb&
      l1bmd A $lb&,l1bmd $lbi OUT
      l1bmm4@# A $llb&
      l1bmrffadd A $lb&
      l1bmd $lb& OUT
      l1bmp $lb# OUT
      l2bmd $lb& $lc0
      l2bmrffadd $lb& $lc&
      l2bmb $lc& $lb&
      l2bmd@#/1 $lc0 $lb&
      l2bmi@# $lb& $lb&
      mvrffadd/n256 $lc& $d&
      mvb4/n128 $d& $lc&
      """
          .lines()
          .toList();

  private static final Pattern ADDRESS = Pattern.compile("&");
  private static final int NAMES = 6;
  private static final String[] VIEWS = {
    "l0v",
    "l0v",
    "l0v",
    "l0v",
    "l0v",
    "l0v",
    "ll0v",
    "l2v4",
    "l0v4",
    "l4",
    "l6",
    "l[0,0,2,2]",
    "1v2",
    "l[6,0,0,2]"
  };
  private static final String[] FIXED = {
    "$lm0v", "$llm8v", "$ln0v", "$n3v", "$lr0v", "$lln16v", "$t"
  };
  private static final String[] MASKS = {"", "", "", "", "", "", "/?m", "/?n", "/0110", "/ll?m"};

  /** Where the plain program keeps inputs, its result, and the virtual values. */
  private static final String[] STAGES = {"$llr480v", "$lls480v", "$lln4000v"};

  private static final String RESULT = "$llr464v";
  private static final int HOMES = 2048;

  final Code code = new Code();
  final StringBuilder plain = new StringBuilder();
  final StringBuilder written = new StringBuilder();
  private final Random random;
  private final List<String> names = new ArrayList<>();

  RandomCode(Random random, int count) {
    this.random = random;
    code.scratch(Memory.LM0, 1024, 4096).scratch(Memory.LM1, 1024, 4096);
    add("imm i\"6\" %six:l0v");
    add("zero %zero:l0v");
    add("lpassa $lm32v $t");
    add("isub $lm0v $ln0v ?m");
    add("ssub $lm8v $ln8v ?n");
    for (int i = 0; i < NAMES; i++) {
      add("lpassa $llm" + 16 * i + "v %v" + i + ":ll0v");
    }
    for (int i = 0; i < count; i++) {
      String form =
          FORMS.get(random.nextInt(random.nextBoolean() ? FORMS.size() : FORMS.size() / 2));
      form = form.replace("#", Integer.toString(random.nextInt(8)));
      form = ADDRESS.matcher(form).replaceAll(_ -> Integer.toString(64 * random.nextInt(3)));
      instantiate(form.replaceAll("%(h|bf|six|zero)", "%$1:l0v"));
    }
    for (int i = 0; i < NAMES; i++) {
      add("lpassa %v" + i + ":ll0v $lln" + (64 + 16 * i) + "v");
    }
  }

  private String pick(String[] choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String place() {
    return random.nextInt(4) == 0 ? pick(FIXED) : "%v" + random.nextInt(NAMES) + ":" + pick(VIEWS);
  }

  private void instantiate(String form) {
    String to = place() + (form.contains("?") || form.contains("/") ? "" : pick(MASKS));
    if (form.equals("COPY")) {
      String from = place();
      code.copy(from, to);
      written.append("copy ").append(from).append(' ').append(to).append('\n');
      spell("lpassa " + from + " " + to);
      return;
    }
    String text =
        form.replaceFirst("OUT OUT", "OUT " + Matcher.quoteReplacement(place())).replace("OUT", to);
    for (String input : List.of("A", "B", "C")) {
      text = text.replace(input, place());
    }
    for (String line : text.split(",(?=[a-z])", -1)) {
      add(line);
    }
    if (form.startsWith("iadd A B OUT") && random.nextBoolean()) {
      add(text.substring(0, text.lastIndexOf(' ') + 1) + place());
    }
    if (form.contains("%h")) {
      String other = place();
      add("lxor %h:l0v " + other + " %v0:l0v = lxor " + other + " %h:l0v %v0:l0v");
    }
  }

  private void add(String line) {
    written.append(line).append('\n');
    List<String> alternatives = List.of(line.split(" = ", -1));
    code.add(alternatives);
    Stream.of(alternatives.getFirst().split(" \\| ", -1)).forEach(this::spell);
  }

  private void spell(String expression) {
    String[] tokens = expression.split(" ", -1);
    int inputs = Expression.parse(expression, new HashMap<>()).inputs().size();
    StringJoiner line = new StringJoiner(" ").add(fixed(tokens[0]));
    List<String> after = new ArrayList<>();
    int staged = 0;
    for (int i = 1; i < tokens.length; i++) {
      String token = tokens[i];
      if (!token.matches("-?(%.*|\\$(l*[mnrt](?!sb).*|peid))")) {
        line.add(fixed(token));
      } else if (staged < inputs && token.equals("$peid")) {
        line.add(token);
        staged++;
      } else if (staged < inputs) {
        String place = token.replaceAll("^-|(?<=[\\dvt\\]])[er]$", "");
        emit("lpassa " + fixed(place) + " " + RESULT);
        emit("lpassa " + RESULT + " " + STAGES[staged]);
        line.add(token.replace(place, STAGES[staged++]));
      } else {
        line.add(after.isEmpty() ? RESULT : "");
        after.add("lpassa " + RESULT + " " + fixed(token));
      }
    }
    emit(line.toString());
    after.forEach(this::emit);
  }

  private void emit(String line) {
    plain.append(line).append("\nnop/3\n");
  }

  /** Gives the virtual names in an operand or a mnemonic their cells. */
  private String fixed(String token) {
    Matcher virtual = Pattern.compile("(%\\w+):(l*)(\\d+|\\[.*])").matcher(token);
    String text = token;
    if (virtual.find()) {
      if (!names.contains(virtual.group(1))) {
        names.add(virtual.group(1));
      }
      int home = HOMES + 16 * names.indexOf(virtual.group(1));
      String addresses =
          Pattern.compile("\\d+")
              .matcher(virtual.group(3))
              .replaceAll(number -> Integer.toString(home + Integer.parseInt(number.group())));
      text = "$" + virtual.group(2) + "m" + addresses + token.substring(virtual.end());
    }
    boolean differs =
        text.startsWith("$")
            && text.contains("/")
            && !text.startsWith("$t")
            && text.startsWith("$ll") != text.contains("/ll");
    text = text.replaceAll("/(ll|)\\?m", "/\\$$1imr1").replace("/?n", "/$imr2");
    text = text.replace("?m", "$omr1").replace("?n", "$omr2");
    return text + (!differs ? "" : text.startsWith("$ll") ? "p" : "t");
  }
}
