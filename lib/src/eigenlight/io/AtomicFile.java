package eigenlight.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Writes a file so that a reader, or a crash, finds either the old content or all of the new. */
public final class AtomicFile {
  private AtomicFile() {}

  /** Produces a file's bytes. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  public static void write(Path file, String text) {
    write(file, out -> out.write(text.getBytes(UTF_8)));
  }

  public static void write(Path file, Content content) {
    try {
      Path draft = draftOf(file);
      try {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft), 1 << 16)) {
          content.writeTo(out);
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw InputException.of("cannot write " + file, e);
    }
  }

  /** Makes the file's folder and fails now, before long work, if a later write would. */
  public static void checkWritable(Path file) {
    try {
      Files.delete(draftOf(file));
    } catch (IOException e) {
      throw InputException.of("cannot write " + file, e);
    }
  }

  /**
   * As {@link #checkWritable(Path)}, and fails if the write would replace one of the job's inputs.
   */
  public static void checkWritable(Path file, @Nullable Path input) {
    checkWritable(file);
    try {
      if (input != null
          && Files.exists(input)
          && Files.exists(file)
          && Files.isSameFile(file, input)) {
        throw new IOException("it is also the input");
      }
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
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    return Files.createFile(folder.resolve("." + unique + ".part"));
  }
}
