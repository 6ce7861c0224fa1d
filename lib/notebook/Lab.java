//SOURCES ../Fast.java
//SOURCES CellControl.java CellFailure.java Cells.java Descriptions.java Displays.java
//SOURCES History.java Kernel.java Outbox.java
//DEPS org.dflib.jjava:jjava-jupyter:1.0-a6
//DEPS org.zeromq:jeromq:0.6.0
//FILES imports.jsh=../imports.jsh
//RUNTIME_OPTIONS -Djava.awt.headless=true -Dfile.encoding=UTF-8

package eigenlight.notebook;

import eigenlight.io.InputException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Opens the notebooks in JupyterLab. The kernel is the same program, so it is built before Jupyter,
 * which gives a kernel only a minute to start, asks for it.
 */
public final class Lab {
  private static final String USAGE =
      """
      jbang lab [JUPYTERLAB OPTIONS]   opens the notebooks, on loopback and with a token
      jbang lab --execute FOLDER       runs every notebook, and writes the copies to FOLDER\
      """;

  private Lab() {}

  public static void main(String[] args) throws GeneralSecurityException, InterruptedException {
    try {
      System.exit(run(List.of(args)));
    } catch (InputException | IOException e) {
      System.err.println("error: " + e.getMessage());
      System.exit(1);
    }
  }

  private static int run(List<String> args)
      throws IOException, GeneralSecurityException, InterruptedException {
    String first = args.isEmpty() ? "" : args.get(0);
    if (first.equals("--help") || first.equals("-h")) {
      System.out.println(USAGE);
      return 0;
    }
    Path notebooks = notebooks();
    if (first.equals("--kernel") && args.size() >= 2) {
      // A kernel that outlived Jupyter could keep a bench's heaters on with nobody to stop it. On
      // Windows our parent is only a cmd.exe, so start.py names the processes above that.
      ProcessHandle.current().parent().ifPresent(Lab::exitWith);
      args.stream()
          .skip(2)
          .forEach(id -> ProcessHandle.of(Long.parseLong(id)).ifPresent(Lab::exitWith));
      Kernel.serve(Path.of(args.get(1)), notebooks.resolveSibling("lib/src"));
      return 0;
    }
    List<String> options = new ArrayList<>();
    if (first.equals("--execute")) {
      InputException.require(args.size() == 2, "--execute takes one folder");
      options.addAll(List.of("nbconvert", "--execute", "--to=notebook"));
      options.add("--output-dir=" + args.get(1));
      options.add("--ExecutePreprocessor.record_timing=False");
      try (Stream<Path> files = Files.list(notebooks)) {
        files.map(Path::toString).filter(f -> f.endsWith(".ipynb")).sorted().forEach(options::add);
      }
    } else {
      // Jupyter serves the whole clone, so that links to the docs work, and opens at the notebooks.
      options.addAll(List.of("lab", "--ip=127.0.0.1", "--notebook-dir=" + notebooks.getParent()));
      options.add("--FileContentsManager.preferred_dir=notebooks");
      // Any other Java kernel would lack the library.
      options.add("--KernelSpecManager.allowed_kernelspecs=eigenlight");
      options.add("--KernelSpecManager.allowed_kernelspecs=python3");
      options.addAll(args);
    }
    Path jupyterLab = jupyterLab();
    options.add(0, jupyterLab.resolveSibling("jupyter").toString());
    ProcessBuilder jupyter = new ProcessBuilder(options).inheritIO();
    jupyter.environment().put("JUPYTER_PATH", notebooks.toString());
    return finish(jupyter);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Nothing follows the exit.
  private static void exitWith(ProcessHandle launcher) {
    launcher.onExit().thenRun(() -> System.exit(1));
  }

  // The clone's notebooks, at or above the working folder.
  private static Path notebooks() {
    Path start = Path.of(System.getProperty("eigenlight.notebooks", "")).toAbsolutePath();
    for (Path folder = start; folder != null; folder = folder.getParent()) {
      if (Files.exists(folder.resolve("notebooks/kernels/eigenlight/kernel.json"))) {
        return folder.resolve("notebooks");
      }
    }
    throw new InputException("the notebooks are in a clone of Eigenlight: run this inside one");
  }

  // The one that we installed earlier, or else the user's own, or else a new one.
  private static Path jupyterLab() throws IOException, InterruptedException {
    String home = System.getProperty("user.home");
    String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", home + "/.cache");
    Path prefix =
        Path.of(System.getenv().getOrDefault("EIGENLIGHT_JUPYTER", cache + "/eigenlight/jupyter"));
    List<Path> ours = List.of(prefix.resolve("bin"), prefix.resolve("Scripts"));
    List<Path> path =
        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
            .map(folder -> new File(folder.replace("\"", "")).toPath())
            .toList();
    Optional<Path> found = find(ours, "jupyter-lab").or(() -> find(path, "jupyter-lab"));
    if (found.isPresent()) {
      return found.get();
    }
    String advice = "JupyterLab is missing: run 'pip install jupyterlab'";
    Path conda =
        find(path, "micromamba", "mamba", "conda")
            .orElseThrow(() -> new InputException(advice + ", or install micromamba or conda"));
    System.err.println("Installing JupyterLab in " + prefix + " (once)...");
    ProcessBuilder install =
        new ProcessBuilder(conda.toString(), "create", "-y", "-q", "-p", prefix.toString());
    install
        .command()
        .addAll(List.of("--override-channels", "-c", "conda-forge", "jupyterlab", "nbconvert"));
    InputException.require(finish(install.inheritIO()) == 0, conda + " failed, so " + advice);
    return find(ours, "jupyter-lab").orElseThrow(() -> new InputException(advice));
  }

  private static Optional<Path> find(List<Path> folders, String... programs) {
    return Stream.of(programs)
        .flatMap(name -> Stream.of(name, name + ".exe", name + ".bat"))
        .flatMap(name -> folders.stream().map(folder -> folder.resolve(name)))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  // Runs a program to its end, and ends it if we are ended first.
  private static int finish(ProcessBuilder program) throws IOException, InterruptedException {
    Process process = program.start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    return process.waitFor();
  }
}
