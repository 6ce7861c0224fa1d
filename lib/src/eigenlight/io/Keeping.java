package eigenlight.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The rule that no file is lost that cost training or lab time, or that the user wrote: it is kept
 * under another name and the run says where, or the run is refused before it starts.
 *
 * <p>Every {@link JsonFormat} is saved through {@link #write}. If {@code mine.json} holds something
 * else, that is first copied to {@code mine.kept-1.json}, or the next free number, and a line on
 * standard output says so.
 *
 * <p>A script also claims the file before its long work:
 *
 * <pre>{@code
 * Keeping claim = Keeping.claim(target, dataFile, chipFile);
 * try (claim) {
 *   recipe.onBest(best -> best.save(target)).run(network, data).model().save(target);
 * }
 * }</pre>
 *
 * <p>The claim refuses a file that is read-only or is one of the inputs. Until it is closed, saves
 * replace each other freely, so that only what was there before the run is kept. A script that
 * saves once needs only the refusal, which is {@link AtomicFile#checkWritable}.
 */
public final class Keeping implements AutoCloseable {
  private static final Map<Path, Keeping> CLAIMS = new ConcurrentHashMap<>();

  private final Path file;
  private volatile @Nullable String lastSaved;
  private volatile @Nullable Path newCopy;

  private Keeping(Path file) {
    this.file = file;
  }

  /** Claims a file for one run. An input that was not given may be null. */
  public static Keeping claim(Path file, @Nullable Path... inputs) {
    AtomicFile.checkWritable(file, inputs);
    Keeping claim = new Keeping(file);
    CLAIMS.put(key(file), claim);
    return claim;
  }

  public static Keeping claim(String file) {
    return claim(Path.of(file));
  }

  /** Writes a file atomically, and keeps any other content that it had. */
  public static void write(Path file, String text) {
    Keeping claim = CLAIMS.getOrDefault(key(file), new Keeping(file));
    AtomicFile.write(
        file,
        out -> out.write(text.getBytes(UTF_8)),
        draft -> {
          if (Files.exists(file) && Files.mismatch(file, draft) >= 0 && !claim.holdsOwnSave()) {
            claim.newCopy = keep(file);
          }
          claim.lastSaved = text;
        });
  }

  /** Moves a file out of a result's way. Returns its copy, or null if it had one already. */
  public static @Nullable Path setAside(Path file) throws IOException {
    Path copy = keep(file);
    Files.delete(file);
    return copy;
  }

  /** Ends the run. If it made the very file that it found, the copy is needless and is removed. */
  @Override
  public void close() {
    CLAIMS.remove(key(file), this);
    removeIfSame(newCopy, file);
    newCopy = null;
  }

  /** Removes a kept copy, if there is one, that holds just what the file now does. */
  public static void removeIfSame(@Nullable Path copy, Path file) {
    try {
      if (copy != null && Files.exists(copy) && Files.mismatch(file, copy) < 0) {
        Files.delete(copy);
        System.out.println("The new " + file + " is the same, so that copy is removed");
      }
    } catch (IOException e) {
      throw InputException.of("cannot compare " + file + " with " + copy, e);
    }
  }

  // By content, since another run may have saved to the same file meanwhile.
  private boolean holdsOwnSave() throws IOException {
    String saved = lastSaved;
    return saved != null && saved.equals(new String(Files.readAllBytes(file), UTF_8));
  }

  /** Returns the copy that it made, or null if an earlier copy has the same content. */
  private static @Nullable Path keep(Path file) throws IOException {
    for (int number = 1; ; number++) {
      String name = String.valueOf(file.getFileName());
      Path copy = file.resolveSibling(name.replaceFirst("(\\.[^.]*)?$", ".kept-" + number + "$1"));
      boolean free = !Files.exists(copy, LinkOption.NOFOLLOW_LINKS);
      if (free) {
        Files.copy(file, copy);
      }
      if (free || (Files.isRegularFile(copy) && Files.mismatch(file, copy) < 0)) {
        System.out.println("The earlier " + file + " is kept as " + copy);
        return free ? copy : null;
      }
    }
  }

  private static Path key(Path file) {
    return file.toAbsolutePath().normalize();
  }
}
