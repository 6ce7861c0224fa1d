package eigenlight;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.jr.ob.JSON;
import com.sun.jna.NativeLibrary;
import eigenlight.cli.Cli;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.Writer;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;

/**
 * A JVM that runs one script after another, each in a working folder of its own. A fresh JVM spends
 * seconds loading and compiling the same code, so this halves the suite's time.
 */
public final class Worker {
  private static final int COUNT = 2;
  private static final BlockingDeque<Worker> IDLE = new LinkedBlockingDeque<>();

  static {
    for (int i = 0; i < COUNT; i++) {
      IDLE.add(new Worker());
    }
  }

  private Process process;

  private Worker() {}

  static Scripts.Result run(Path folder, String script, String... args)
      throws IOException, InterruptedException {
    Worker worker = IDLE.takeFirst();
    try {
      List<String> request = new ArrayList<>(List.of(folder.toAbsolutePath().toString(), script));
      request.addAll(List.of(args));
      return worker.ask(request);
    } finally {
      IDLE.addFirst(worker);
    }
  }

  private Scripts.Result ask(List<String> request) throws IOException {
    if (process == null || !process.isAlive()) {
      // Java fixes its working folder at the start, so that is a link which each run moves.
      Path home = Files.createTempDirectory("eigenlight-worker");
      Path link = Files.createSymbolicLink(home.resolve("here"), home);
      ProcessBuilder command = Scripts.command(home, Worker.class.getName());
      command.command().add(1, "-Duser.dir=" + link);
      process = command.redirectError(ProcessBuilder.Redirect.DISCARD).start();
    }
    Writer requests = process.outputWriter(UTF_8);
    requests.write(JSON.std.asString(request) + "\n");
    requests.flush();
    String line = process.inputReader(UTF_8).readLine();
    if (line == null) {
      throw new AssertionError("the JVM died in " + request);
    }
    List<Object> answer = JSON.std.listFrom(line);
    return new Scripts.Result(
        (Integer) answer.get(0), (String) answer.get(1), (String) answer.get(2));
  }

  public static void main(String[] unused) throws IOException, ReflectiveOperationException {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    PrintStream answers = new PrintStream(System.out, true, UTF_8);
    Path link = Path.of(System.getProperty("user.dir"));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      List<String> request = JSON.std.listOfFrom(String.class, line);
      Files.delete(link);
      Files.createSymbolicLink(link, Path.of(request.get(0)));
      NativeLibrary.getInstance("c").getFunction("chdir").invokeInt(new Object[] {request.get(0)});
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      ByteArrayOutputStream err = new ByteArrayOutputStream();
      System.setIn(new ByteArrayInputStream(new byte[0]));
      System.setOut(new PrintStream(out, true, UTF_8));
      System.setErr(new PrintStream(err, true, UTF_8));
      Constructor<?> script = Class.forName(request.get(1)).getDeclaredConstructor();
      script.setAccessible(true);
      String[] args = request.subList(2, request.size()).toArray(new String[0]);
      int status = Cli.execute((Runnable) script.newInstance(), args);
      answers.println(JSON.std.asString(List.of(status, out.toString(UTF_8), err.toString(UTF_8))));
    }
    Files.delete(link);
    Files.delete(link.getParent());
  }
}
