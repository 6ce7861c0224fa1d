package eigenlight.notebook;

import eigenlight.instruments.Bench;
import eigenlight.io.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.Diag;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.Snippet.Status;
import jdk.jshell.Snippet.SubKind;
import jdk.jshell.SnippetEvent;
import jdk.jshell.SourceCodeAnalysis;
import jdk.jshell.SourceCodeAnalysis.Completeness;
import jdk.jshell.SourceCodeAnalysis.CompletionInfo;
import jdk.jshell.SourceCodeAnalysis.Documentation;
import jdk.jshell.SourceCodeAnalysis.Suggestion;
import jdk.jshell.UnresolvedReferenceException;
import jdk.jshell.VarSnippet;
import org.dflib.jjava.jupyter.kernel.ReplacementOptions;
import org.jspecify.annotations.Nullable;

/** Runs, stops and completes a notebook's cells with JShell. */
final class Cells {
  // Time for the library to notice an interrupt and tidy up, before the thread is forced to end.
  private static final int GRACE_SECONDS = 2;
  private static final int MAX_FRAMES = 6;
  private static final Set<SubKind> SHOWN =
      Set.of(
          SubKind.TEMP_VAR_EXPRESSION_SUBKIND,
          SubKind.VAR_VALUE_SUBKIND,
          SubKind.OTHER_EXPRESSION_SUBKIND);

  private final CellControl control = CellControl.INSTANCE;
  private final JShell shell = JShell.builder().executionEngine(control, Map.of()).build();
  private final SourceCodeAnalysis analysis = shell.sourceCodeAnalysis();
  // Whether Stop was pressed during the running cell, or null between cells. Each cell has its own,
  // so that a late Stop cannot reach the next one.
  private volatile @Nullable AtomicBoolean stopped;

  Cells() {
    shell.addToClasspath(System.getProperty("java.class.path"));
  }

  /** Runs a cell up to its first failure. Returns the value of its last line, if that has one. */
  @Nullable Object run(String cell) {
    AtomicBoolean stop = new AtomicBoolean();
    stopped = stop;
    try {
      Object value = null;
      for (String rest = cell; ; ) {
        CompletionInfo next = analysis.analyzeCompletion(rest);
        if (next.completeness() == Completeness.EMPTY) {
          return value;
        }
        boolean whole = next.completeness().isComplete();
        value = runSnippet(whole ? next.source() : rest, stop);
        rest = whole ? next.remaining() : "";
      }
    } finally {
      stopped = null;
      if (stop.get()) {
        Bench.zeroAll(); // Again, since the cell may have taken a reading after Stop.
      }
    }
  }

  /** Interrupts the running cell, and forces it to end if it goes on. Called on another thread. */
  void stop() {
    Bench.zeroAll();
    AtomicBoolean request = stopped;
    if (request != null && !request.getAndSet(true)) {
      Optional.ofNullable(control.threads).ifPresent(ForkJoinPool::shutdownNow);
      forceLater(request);
    }
  }

  ReplacementOptions complete(String cell, int cursor) {
    String snippet = lastSnippet(cell.substring(0, cursor));
    int[] anchor = {snippet.length()};
    List<String> words =
        analysis.completionSuggestions(snippet, snippet.length(), anchor).stream()
            .map(Suggestion::continuation)
            .filter(word -> !word.startsWith("$"))
            .distinct()
            .toList();
    int start = cursor - snippet.length() + anchor[0];
    return new ReplacementOptions(
        words, cell.codePointCount(0, start), cell.codePointCount(0, cursor));
  }

  /** The methods or the type whose name, or list of arguments, the cursor is in. */
  List<Documentation> documentation(String cell, int cursor) {
    String before = cell.substring(0, cursor);
    String restOfName = cell.substring(cursor).replaceFirst("(?s)(\\w*\\(?).*", "$1");
    // JShell knows a method only just after its bracket, or after an argument that compiles.
    return Stream.of(
            before.matches("(?s).*[\\w.]") ? before + restOfName : before, upToOpenBracket(before))
        .map(this::lastSnippet)
        .map(code -> analysis.documentation(code, code.length(), /* computeJavadoc= */ true))
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private static String upToOpenBracket(String code) {
    int end = code.length();
    for (int depth = 0; end > 0; end--) {
      char last = code.charAt(end - 1);
      depth += last == ')' ? 1 : last == '(' ? -1 : 0;
      if (depth < 0) {
        break;
      }
    }
    return code.substring(0, end);
  }

  private void forceLater(AtomicBoolean request) {
    CompletableFuture.delayedExecutor(GRACE_SECONDS, TimeUnit.SECONDS)
        .execute(
            () -> {
              if (request.equals(stopped)) {
                shell.stop();
                forceLater(request);
              }
            });
  }

  private @Nullable Object runSnippet(String source, AtomicBoolean stop) {
    control.value = null;
    control.thrown = null;
    Object value = null;
    for (SnippetEvent event : shell.eval(source)) {
      Snippet snippet = event.snippet();
      if (event.causeSnippet() != null) {
        continue;
      }
      // A method may name what a later cell defines. A variable may not.
      if (event.status() == Status.REJECTED
          || (snippet instanceof VarSnippet && event.status() != Status.VALID)) {
        throw new CellFailure(compilerMessage(snippet));
      }
      boolean failed = control.thrown != null || event.exception() != null;
      String variable = failed ? stateOfVariable(snippet) : "";
      if (stop.get()) {
        throw new CellFailure("Stopped." + variable);
      }
      if (event.exception() instanceof UnresolvedReferenceException e) {
        throw new CellFailure(compilerMessage(e.getSnippet()) + variable);
      }
      if (failed) {
        throw new CellFailure(
            describe(Objects.requireNonNullElse(control.thrown, event.exception()), source)
                + variable);
      }
      value = SHOWN.contains(snippet.subKind()) ? control.value : null;
    }
    return value;
  }

  /** A line on what a failure left in the variable that the snippet declares, or "". */
  private String stateOfVariable(Snippet snippet) {
    if (!(snippet instanceof VarSnippet variable)
        || snippet.subKind() != SubKind.VAR_DECLARATION_WITH_INITIALIZER_SUBKIND) {
      return "";
    }
    String state = control.kept.contains(variable.name()) ? "keeps its earlier" : "has no";
    return "\n" + variable.name() + " " + state + " value.";
  }

  private String compilerMessage(Snippet snippet) {
    List<String> lines = new ArrayList<>();
    for (Diag fault : shell.diagnostics(snippet).filter(Diag::isError).toList()) {
      String source = snippet.source();
      int at = (int) Math.max(0, Math.min(source.length(), fault.getPosition()));
      int start = source.lastIndexOf('\n', at - 1) + 1;
      lines.add(
          "error: " + fault.getMessage(Locale.ROOT).replaceAll("\\R *location: class *$", ""));
      lines.add(source.substring(start).lines().findFirst().orElse(""));
      lines.add(" ".repeat(at - start) + "^");
    }
    if (lines.isEmpty() && snippet instanceof DeclarationSnippet declaration) {
      shell.unresolvedDependencies(declaration).forEach(n -> lines.add("error: unknown " + n));
    }
    return String.join("\n", lines);
  }

  // The library's refusals are one line. Any other fault also says where it happened.
  private static String describe(Throwable thrown, String source) {
    if (thrown instanceof InputException) {
      return "error: " + thrown.getMessage();
    }
    Stream<String> frames =
        Stream.of(thrown.getStackTrace())
            .takeWhile(frame -> !frame.getMethodName().equals("do_it$"))
            .limit(MAX_FRAMES)
            .map(f -> f.getClassName().startsWith("REPL.") ? f.getMethodName() : f.toString());
    return Stream.concat(frames, source.strip().lines().limit(1))
        .collect(Collectors.joining("\n  at ", thrown + "\n  at ", ""));
  }

  // JShell completes one snippet, so those that end before the cursor are dropped.
  private String lastSnippet(String code) {
    String rest = code;
    for (CompletionInfo next = analysis.analyzeCompletion(rest);
        next.completeness().isComplete() && !next.remaining().isBlank();
        next = analysis.analyzeCompletion(rest)) {
      rest = next.remaining();
    }
    return rest;
  }
}
