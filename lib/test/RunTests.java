//DEPS org.junit.jupiter:junit-jupiter:6.1.3
//DEPS org.junit.platform:junit-platform-launcher:6.1.3
//DEPS net.jqwik:jqwik:1.9.3
//FILES vectors.json=eigenlight/engine/vectors.json
//SOURCES ../Fast.java
//SOURCES eigenlight/**.java
//SOURCES ../../scripts/**.java
//RUNTIME_OPTIONS -ea -XX:NewRatio=1
// Most code here runs too briefly to repay the optimising compiler, which took a third of the time.
// So it waits twenty times as long, except in the engine.
//RUNTIME_OPTIONS -XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=12000
//RUNTIME_OPTIONS -XX:Tier4CompileThreshold=300000 -XX:Tier4BackEdgeThreshold=800000
//RUNTIME_OPTIONS -XX:CompileCommand=quiet -XX:CompileCommand=CompileThresholdScaling,eigenlight.engine.*::*,0.03
//RUNTIME_OPTIONS -XX:CompileCommand=dontinline,eigenlight.engine.*::forward
//RUNTIME_OPTIONS -XX:CompileCommand=dontinline,eigenlight.engine.*::backward

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.logging.LogManager;
import java.util.stream.Stream;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * Runs the tests from the project's root. An argument keeps the classes whose names contain it, and
 * shows what they print.
 */
final class RunTests {
  private static final Path TESTS = Path.of("lib", "test");

  private RunTests() {}

  public static void main(String[] args) throws IOException {
    System.setProperty("java.awt.headless", "true");
    LogManager.getLogManager().reset();
    String filter = args.length == 0 ? "" : args[0];
    LauncherDiscoveryRequestBuilder request =
        LauncherDiscoveryRequestBuilder.request()
            .configurationParameter("junit.jupiter.execution.parallel.enabled", "true")
            .configurationParameter("junit.jupiter.execution.parallel.mode.default", "concurrent")
            .configurationParameter(
                "junit.jupiter.execution.parallel.config.executor-service", "worker_thread_pool")
            // More threads than cores, since the instruments' tests mostly wait.
            .configurationParameter("junit.jupiter.execution.parallel.config.strategy", "fixed")
            .configurationParameter(
                "junit.jupiter.execution.parallel.config.fixed.parallelism", "5")
            .configurationParameter("jqwik.database", "")
            .configurationParameter("jqwik.seeds.whenfixed", "ALLOW")
            .configurationParameter("jqwik.reporting.onlyfailures", "true");
    try (Stream<Path> files = Files.walk(TESTS)) {
      files
          .map(file -> TESTS.relativize(file).toString().replaceAll("[/\\\\]", "."))
          .filter(name -> name.endsWith("Test.java") && name.contains(filter))
          .sorted()
          .forEach(
              name -> request.selectors(DiscoverySelectors.selectClass(name.replace(".java", ""))));
    }
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    PrintStream report = System.out;
    if (filter.isEmpty()) {
      PrintStream silent = new PrintStream(OutputStream.nullOutputStream());
      System.setOut(silent);
      System.setErr(silent);
    }
    LauncherFactory.create().execute(request.build(), listener);
    TestExecutionSummary summary = listener.getSummary();
    summary.printFailuresTo(new PrintWriter(report, true, StandardCharsets.UTF_8), 12);
    long passed = summary.getTestsSucceededCount();
    long failed = summary.getTotalFailureCount();
    report.println(passed + " passed, " + failed + " failed");
    System.exit(failed == 0 && passed > 0 ? 0 : 1);
  }
}
