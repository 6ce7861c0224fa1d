package eigenlight.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import eigenlight.io.AtomicFile;
import eigenlight.io.InputException;
import eigenlight.io.Keeping;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * What scripts have written to a folder, listed in its file {@code .results}. By it a run tells the
 * results of the run before, which it removes, from a user's own files, which it keeps.
 *
 * <p>A line holds a script's name, a checksum and a file's name, with tabs between. It is written
 * before its file, so a run that is stopped leaves no result unlisted. A result that the user has
 * edited has another checksum, and so counts as their own.
 */
final class RunRecord {
  private static final String NAME = ".results";
  // In place of the checksum, for a file that cost training or lab time and is never deleted.
  private static final String COSTLY = "keep";

  private record Entry(String script, String checksum) {}

  private final Path folder;
  private final String script;
  private final @Nullable Path[] inputs;
  private final Map<String, Entry> entries = new TreeMap<>();
  private final Map<Path, Path> keptCopies = new HashMap<>();
  private final Set<String> spared = new HashSet<>();
  private boolean begun;

  RunRecord(Path folder, String script, @Nullable Path[] inputs) {
    this.folder = folder;
    this.script = script;
    this.inputs = inputs.clone();
  }

  /** Writes a table or a drawing. The earlier run's results go only once this one is complete. */
  void write(String name, AtomicFile.Content content) {
    Path file = folder.resolve(name);
    AtomicFile.write(
        file,
        draft -> {
          CheckedOutputStream summed = new CheckedOutputStream(draft, new CRC32());
          content.writeTo(summed);
          begin();
          if (Files.exists(file) && !isAsWritten(name) && !checksum(file).equals(text(summed))) {
            Keeping.setAside(file);
          }
          list(name, text(summed));
        });
  }

  /** Saves a costly file, through a call that keeps any other content that the file had. */
  void keep(String name, Consumer<Path> saver) {
    Path file = folder.resolve(name);
    spare(name);
    begin();
    list(name, COSTLY);
    saver.accept(file);
    Keeping.removeIfSame(keptCopies.remove(file), file);
  }

  /** Leaves this file of the earlier run in place. */
  synchronized void spare(String name) {
    spared.add(name);
  }

  /** Clears away this script's earlier run, once. */
  synchronized void begin() {
    if (begun) {
      return;
    }
    begun = true;
    try {
      read();
      for (String name : List.copyOf(entries.keySet())) {
        if (!spared.contains(name)) {
          clear(name);
        }
      }
    } catch (IOException e) {
      throw InputException.of("cannot clear the earlier results from " + folder, e);
    }
  }

  private void clear(String name) throws IOException {
    Path file = folder.resolve(name);
    Entry entry = entries.get(name);
    if (entry == null || !entry.script().equals(script) || isProtected(file)) {
      return;
    }
    if (Files.exists(file) && entry.checksum().equals(COSTLY)) {
      keptCopies.put(file, Keeping.setAside(file));
    } else if (Files.exists(file) && isAsWritten(name)) {
      Files.delete(file);
    }
    entries.remove(name);
  }

  // One of this run's inputs, or a file that the user has made read-only.
  private boolean isProtected(Path file) {
    try {
      AtomicFile.checkWritable(file, inputs);
      return false;
    } catch (InputException refusal) {
      return true;
    }
  }

  private synchronized boolean isAsWritten(String name) throws IOException {
    Entry entry = entries.get(name);
    return entry != null && entry.checksum().equals(checksum(folder.resolve(name)));
  }

  private void read() throws IOException {
    Path file = folder.resolve(NAME);
    String text = Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
    for (String line : text.split("\n", -1)) {
      String[] cells = line.split("\t", -1);
      // Only a plain name counts, so that no line leads out of the folder.
      if (cells.length == 3 && cells[2].matches("[^/\\\\:\\x00]+")) {
        entries.put(cells[2], new Entry(cells[0], cells[1]));
      }
    }
  }

  private synchronized void list(String name, String checksum) {
    entries.put(name, new Entry(script, checksum));
    StringBuilder lines = new StringBuilder();
    entries.forEach(
        (file, entry) ->
            lines.append(entry.script() + "\t" + entry.checksum() + "\t" + file + "\n"));
    AtomicFile.write(folder.resolve(NAME), lines.toString());
  }

  private static String checksum(Path file) throws IOException {
    CheckedOutputStream summed =
        new CheckedOutputStream(OutputStream.nullOutputStream(), new CRC32());
    Files.copy(file, summed);
    return text(summed);
  }

  private static String text(CheckedOutputStream summed) {
    return Long.toHexString(summed.getChecksum().getValue());
  }
}
