package eigenlight.chip;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.stream.Collectors.joining;

import eigenlight.io.InputException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * A chip whose readings are appended to a CSV file as they arrive.
 *
 * <p>A run that is killed, or whose instruments fail, leaves its log unfinished. The same run on
 * the same chip then gets the logged answers back, and goes on from there. Any other run, and any
 * run after a finished one, starts a new file: old readings never pass for new ones.
 */
public final class ReadingLog implements Chip {
  private static final String FORMAT = "# eigenlight-readings, version ";
  private static final int VERSION = 1;
  private static final String CHIP = "# chip: ";
  private static final String FINISHED = "# finished\n";
  private static final int HEADER_LINES = 4;

  private final Chip chip;
  private final Path file;
  private final FileChannel channel;
  private final List<Reading> earlier;
  private int count;
  private boolean interrupted;

  private ReadingLog(Chip chip, Path file, FileChannel channel, List<Reading> earlier) {
    this.chip = chip;
    this.file = file;
    this.channel = channel;
    this.earlier = earlier;
  }

  /**
   * Logs to readings.csv in a folder, or to readings-2.csv and so on if that belongs to another
   * run.
   *
   * @param run the settings that decide which readings will be asked for
   */
  public static ReadingLog open(Path folder, Chip chip, String run) {
    String header = header(chip.name(), run);
    try {
      Files.createDirectories(folder);
      for (int number = 1; ; number++) {
        Path file = folder.resolve(number == 1 ? "readings.csv" : "readings-" + number + ".csv");
        FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE);
        try {
          if (claim(channel, header)) {
            return new ReadingLog(chip, file, channel, parse(file, text(channel)).readings());
          }
        } catch (IOException | InputException e) {
          channel.close();
          throw e;
        }
        channel.close();
      }
    } catch (IOException e) {
      throw InputException.of("cannot log readings in " + folder, e);
    }
  }

  /** The readings of a log, finished or not. */
  public static Survey load(Path file) {
    try {
      return parse(file, wholeLines(Files.readString(file)));
    } catch (IOException e) {
      throw InputException.of("cannot read " + file, e);
    }
  }

  public Path file() {
    return file;
  }

  /** How many readings an unfinished run had left in the file. */
  public int resumed() {
    return earlier.size();
  }

  @Override
  public synchronized double[] read(double[] volts) {
    if (count < earlier.size()) {
      Reading logged = earlier.get(count++);
      InputException.require(
          Arrays.equals(logged.volts(), volts),
          file + " was begun with other inputs and cannot be resumed; run again for a new log");
      return logged.watts().clone();
    }
    interrupted = true;
    double[] watts = chip.read(volts);
    StringJoiner row = new StringJoiner(",", "", "\n");
    row.add(Integer.toString(count++)).add(Instant.now().truncatedTo(ChronoUnit.MILLIS).toString());
    Arrays.stream(volts).forEach(value -> row.add(Double.toString(value)));
    Arrays.stream(watts).forEach(value -> row.add(Double.toString(value)));
    try {
      append(channel, row.toString());
    } catch (IOException e) {
      throw InputException.of("cannot write " + file, e);
    }
    interrupted = false;
    return watts;
  }

  @Override
  public double maxVolts() {
    return chip.maxVolts();
  }

  @Override
  public String name() {
    return chip.name();
  }

  /** Closes the chip early, so that its heaters are not left on during a long computation. */
  public void releaseChip() {
    chip.close();
  }

  /** Closes the chip, and marks the log finished unless a reading failed. */
  @Override
  public synchronized void close() {
    try (channel) {
      chip.close();
      if (channel.isOpen() && !interrupted) {
        append(channel, FINISHED);
      }
    } catch (IOException e) {
      throw InputException.of("cannot write " + file, e);
    }
  }

  @Override
  public String toString() {
    return name() + ", logged to " + file;
  }

  /** Takes a file that is empty, or this run's and unfinished, unless a live run holds it. */
  private static boolean claim(FileChannel channel, String header) throws IOException {
    try {
      if (channel.tryLock() == null) {
        return false;
      }
    } catch (OverlappingFileLockException e) {
      return false;
    }
    if (channel.size() == 0) {
      append(channel, header);
    }
    String text = wholeLines(text(channel));
    if (!text.startsWith(header) || text.endsWith(FINISHED)) {
      return false;
    }
    channel.truncate(text.getBytes(UTF_8).length);
    return true;
  }

  private static String header(String chipName, String run) {
    StringJoiner columns = new StringJoiner(",").add("reading").add("time");
    IntStream.range(0, HEATERS).forEach(heater -> columns.add("volts" + heater));
    IntStream.range(0, PORTS).forEach(port -> columns.add("watts" + port));
    List<String> lines =
        List.of(FORMAT + VERSION, CHIP + chipName, "# run: " + run, columns.toString());
    return lines.stream().map(line -> line.replaceAll("\\R", " ") + "\n").collect(joining());
  }

  private static Survey parse(Path file, String text) {
    List<String> lines = text.lines().toList();
    InputException.require(
        lines.size() >= HEADER_LINES
            && lines.get(0).startsWith(FORMAT)
            && lines.get(1).startsWith(CHIP),
        file + " is not a log of readings");
    InputException.require(
        lines.get(0).equals(FORMAT + VERSION),
        file + " has another version; this release reads version " + VERSION);
    List<Reading> readings = new ArrayList<>();
    for (int i = HEADER_LINES; i < lines.size(); i++) {
      if (!lines.get(i).startsWith("#") && !lines.get(i).isBlank()) {
        readings.add(parseRow(lines.get(i), file + ", line " + (i + 1)));
      }
    }
    return new Survey(lines.get(1).substring(CHIP.length()), readings);
  }

  private static Reading parseRow(String line, String where) {
    String damaged = where + ": a reading must hold 53 voltages and 4 powers";
    try {
      double[] numbers =
          Arrays.stream(line.split(",", -1)).skip(2).mapToDouble(Double::parseDouble).toArray();
      InputException.require(
          numbers.length == HEATERS + PORTS && Arrays.stream(numbers).allMatch(Double::isFinite),
          damaged);
      return new Reading(
          Arrays.copyOf(numbers, HEATERS), Arrays.copyOfRange(numbers, HEATERS, numbers.length));
    } catch (NumberFormatException e) {
      throw new InputException(damaged, e);
    }
  }

  /** Drops a last line that a kill cut short, as it may end within a number. */
  private static String wholeLines(String text) {
    return text.substring(0, text.lastIndexOf('\n') + 1);
  }

  // Through the locked channel: closing any other handle on the file would drop the lock.
  private static String text(FileChannel channel) throws IOException {
    return new String(Channels.newInputStream(channel.position(0)).readAllBytes(), UTF_8);
  }

  private static void append(FileChannel channel, String text) throws IOException {
    ByteBuffer bytes = UTF_8.encode(text);
    while (bytes.hasRemaining()) {
      channel.write(bytes, channel.size());
    }
  }
}
