package eigenlight.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Writes a file so that a reader, or a crash, finds either the old content or all of the new. A
 * read-only file is never replaced. What is costly to make again is written by {@link Keeping}.
 */
public final class AtomicFile {
  // Unfinished files, which are deleted if the program is stopped. The set is also the lock.
  private static final Set<Path> DRAFTS = new HashSet<>();
  private static boolean hooked;
  private static boolean stopping;

  private AtomicFile() {}

  /** Produces a file's bytes. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Sees the finished draft, just before it takes the file's place. */
  @FunctionalInterface
  interface Review {
    void of(Path draft) throws IOException;
  }

  public static void write(Path file, String text) {
    write(file, out -> out.write(text.getBytes(UTF_8)));
  }

  public static void write(Path file, Content content) {
    write(file, content, draft -> {});
  }

  static void write(Path file, Content content, Review review) {
    try {
      Path draft = draftOf(file);
      try {
        try (OutputStream out =
            new BufferedOutputStream(
                Files.newOutputStream(draft, StandardOpenOption.WRITE), 1 << 16)) {
          content.writeTo(out);
        }
        // Under the lock, a stop comes before the review or after the move, and never between.
        synchronized (DRAFTS) {
          checkRunning();
          review.of(draft);
          Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
      } finally {
        discard(draft);
      }
    } catch (IOException e) {
      throw InputException.of("cannot write " + file, e);
    }
  }

  /**
   * Makes the file's folder and fails now, before long work, if a later write would, or if it would
   * replace one of the job's inputs. An input that was not given may be null.
   */
  public static void checkWritable(Path file, @Nullable Path... inputs) {
    try {
      for (Path input : inputs) {
        if (input != null
            && Files.exists(input)
            && Files.exists(file)
            && Files.isSameFile(file, input)) {
          throw new IOException("it is also the input");
        }
      }
      discard(draftOf(file));
    } catch (IOException e) {
      throw InputException.of("cannot write " + file, e);
    }
  }

  // Not createTempFile, whose owner-only permissions would pass to the finished file.
  private static Path draftOf(Path file) throws IOException {
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null || Files.isDirectory(file)) {
      throw new IOException("it is a folder");
    }
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new IOException("it is not a regular file");
    }
    if (Files.exists(file) && isReadOnly(file)) {
      throw new IOException("it is read-only");
    }
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    synchronized (DRAFTS) {
      if (!hooked) {
        hooked = true;
        Runtime.getRuntime().addShutdownHook(new Thread(AtomicFile::stop));
      }
      checkRunning();
      Path draft = Files.createFile(folder.resolve("." + unique + ".part"));
      DRAFTS.add(draft);
      return draft;
    }
  }

  // The system lets an administrator write to any file, so the file's own mark is read too.
  private static boolean isReadOnly(Path file) throws IOException {
    PosixFileAttributeView posix = Files.getFileAttributeView(file, PosixFileAttributeView.class);
    return !Files.isWritable(file)
        || (posix != null
            && !posix.readAttributes().permissions().contains(PosixFilePermission.OWNER_WRITE));
  }

  private static void checkRunning() throws IOException {
    if (stopping) {
      throw new IOException("the run was stopped");
    }
  }

  private static void discard(Path draft) throws IOException {
    synchronized (DRAFTS) {
      DRAFTS.remove(draft);
      Files.deleteIfExists(draft);
    }
  }

  private static void stop() {
    synchronized (DRAFTS) {
      stopping = true;
      DRAFTS.forEach(draft -> draft.toFile().delete());
    }
  }
}
