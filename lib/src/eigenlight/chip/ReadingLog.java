package eigenlight.chip;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.primitives.Bytes;
import eigenlight.io.InputException;
import eigenlight.io.NumberRows;
import eigenlight.optics.ChipDesign;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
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
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A chip whose readings are appended to a CSV file as they arrive.
 *
 * <p>A run that is killed, or whose instruments fail, leaves its log unfinished. The same run then
 * reads some of the logged settings afresh. If the chip still gives the logged answers, the run
 * gets them all back and goes on from there. A chip that has changed, any other run, and any run
 * after a finished one start a new file: old readings never pass for new ones.
 */
public final class ReadingLog implements Chip {
  /** A resumed run reads this many of the logged settings again, each twice. */
  private static final int CONFIRMED_SETTINGS = 4;

  public static final int CONFIRMING_READINGS = 2 * CONFIRMED_SETTINGS;

  /** A change of amplitude this small is no reason to start again, however quiet the chip is. */
  private static final double HARMLESS_CHANGE = 0.005;

  private static final String FINISHED = "# finished\n";

  private final Chip chip;
  private final Path file;
  private final FileChannel channel;
  private final List<Reading> earlier;
  private final List<Path> outdated;
  private int count;
  private boolean interrupted;

  private ReadingLog(
      Chip chip, Path file, FileChannel channel, List<Reading> earlier, List<Path> outdated) {
    this.chip = chip;
    this.file = file;
    this.channel = channel;
    this.earlier = earlier;
    this.outdated = List.copyOf(outdated);
  }

  /**
   * Logs to readings.csv in a folder, or to readings-2.csv and so on if that belongs to another
   * run.
   *
   * @param run the settings that decide which readings will be asked for
   */
  public static ReadingLog open(Path folder, Chip chip, String run) {
    List<Path> outdated = new ArrayList<>();
    try {
      Files.createDirectories(folder);
      for (int number = 1; ; number++) {
        Path file = folder.resolve(number == 1 ? "readings.csv" : "readings-" + number + ".csv");
        if (Files.exists(file) && !(Files.isRegularFile(file) && Files.isWritable(file))) {
          continue;
        }
        FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE);
        try {
          if (claim(channel, chip, run)) {
            List<Reading> logged = parse(file, bytes(channel), chip.design()).readings();
            if (stillGives(chip, logged)) {
              return new ReadingLog(chip, file, channel, logged, outdated);
            }
            outdated.add(file);
          }
        } catch (IOException | RuntimeException e) {
          channel.close();
          throw e;
        }
        channel.close();
      }
    } catch (IOException e) {
      throw InputException.of("cannot log readings in " + folder, e);
    }
  }

  /**
   * The readings of a log, finished or not, or of a user's own {@link ReadingTable}. A file that
   * names no design is taken to be of the paper's chip.
   */
  public static Survey load(Path file) {
    return read(file, null);
  }

  public static Survey load(String file) {
    return load(Path.of(file));
  }

  /** The same for a chip of this design, which replaces any that the file names. */
  public static Survey load(Path file, ChipDesign design) {
    return read(file, design);
  }

  public static Survey load(String file, ChipDesign design) {
    return load(Path.of(file), design);
  }

  /** The unfinished logs of this run that were not resumed, because the chip has changed since. */
  public List<Path> outdated() {
    return outdated;
  }

  public Path file() {
    return file;
  }

  /** How many readings an unfinished run had left in the file. */
  public int resumed() {
    return earlier.size();
  }

  @Override
  public ChipDesign design() {
    return chip.design();
  }

  @Override
  public double[] read(double[] settings) {
    return read(settings, design().lit());
  }

  @Override
  public synchronized double[] read(double[] settings, List<Integer> lit) {
    if (count < earlier.size()) {
      Reading logged = earlier.get(count++);
      InputException.require(
          Arrays.equals(logged.settings(), settings)
              && Set.copyOf(logged.lit()).equals(Set.copyOf(lit)),
          file + " was begun with other inputs and cannot be resumed; run again for a new log");
      return logged.watts();
    }
    interrupted = true;
    double[] watts = chip.read(settings, lit);
    StringJoiner row = new StringJoiner(",", "", "\n");
    row.add(Integer.toString(count++)).add(Instant.now().truncatedTo(ChronoUnit.MILLIS).toString());
    Arrays.stream(settings).forEach(value -> row.add(Double.toString(value)));
    for (int input = 0; design().isSwitched() && input < design().inputs(); input++) {
      row.add(lit.contains(input) ? "1" : "0");
    }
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
  public double maxSetting() {
    return chip.maxSetting();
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
  private static boolean claim(FileChannel channel, Chip chip, String run) throws IOException {
    try {
      if (channel.tryLock() == null) {
        return false;
      }
    } catch (OverlappingFileLockException e) {
      return false;
    }
    LogHeader header = LogHeader.of(chip, run);
    if (channel.size() == 0) {
      append(channel, header.text(chip.design()));
    }
    byte[] whole = wholeLines(bytes(channel));
    String log = new String(whole, UTF_8);
    if (log.endsWith(FINISHED) || !isOfThisRun(log, header, chip.design())) {
      return false;
    }
    channel.truncate(whole.length);
    return true;
  }

  // Designs are compared as values, since an earlier release may have written other keys for one.
  private static boolean isOfThisRun(String log, LogHeader header, ChipDesign design)
      throws IOException {
    try {
      LogHeader found = LogHeader.parse(log, "the log");
      return found.chipName().equals(header.chipName())
          && found.run().equals(header.run())
          && log.contains("\nreading,time,")
          && (found.equals(header) || found.design("the log").equals(design));
    } catch (InputException notALogOfThisRelease) {
      return false;
    }
  }

  /**
   * Whether the chip gives the logged answers again, from the first to the last. Each is read
   * twice, so that the chip's own noise sets the limit.
   */
  private static boolean stillGives(Chip chip, List<Reading> logged) {
    if (logged.isEmpty()) {
      return true;
    }
    double[] meanWatts = new double[chip.design().ports()];
    Arrays.setAll(
        meanWatts,
        p ->
            Double.MIN_NORMAL
                + logged.stream().mapToDouble(r -> Math.abs(r.watts()[p])).average().orElse(0));
    // A dark port's noise would drown any change of the others, if it counted by its own mean.
    double brightest = Arrays.stream(meanWatts).max().orElse(0);
    Arrays.setAll(meanWatts, port -> Math.max(meanWatts[port], 0.01 * brightest));
    double change = 0;
    double noise = 0;
    for (int i = 0; i < CONFIRMED_SETTINGS; i++) {
      Reading old = logged.get(i * (logged.size() - 1) / (CONFIRMED_SETTINGS - 1));
      double[] fresh = chip.read(old.settings(), old.lit());
      double[] again = chip.read(old.settings(), old.lit());
      change = Math.hypot(change, Repeatability.distance(fresh, old.watts(), meanWatts));
      noise = Math.hypot(noise, Repeatability.distance(fresh, again, meanWatts));
    }
    return change <= 2.5 * noise + HARMLESS_CHANGE * Math.sqrt(CONFIRMED_SETTINGS);
  }

  private static Survey read(Path file, @Nullable ChipDesign design) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] start = in.readNBytes(LogHeader.START.length());
      if (new String(start, UTF_8).equals(LogHeader.START)) {
        return parse(file, wholeLines(Bytes.concat(start, in.readAllBytes())), design);
      }
      InputStream whole = new SequenceInputStream(new ByteArrayInputStream(start), in);
      return ReadingTable.survey(
          new NumberRows(whole, file.toString()),
          "the chip in " + file.getFileName(),
          design == null ? ChipDesign.paper() : design,
          false);
    } catch (IOException e) {
      throw InputException.of("cannot read " + file, e);
    }
  }

  private static Survey parse(Path file, byte[] log, @Nullable ChipDesign given)
      throws IOException {
    LogHeader header = LogHeader.parse(new String(log, UTF_8), file.toString());
    return ReadingTable.survey(
        new NumberRows(new ByteArrayInputStream(log), file.toString()),
        header.chipName().isEmpty() ? "the chip in " + file.getFileName() : header.chipName(),
        given == null ? header.design(file.toString()) : given,
        true);
  }

  /** Drops a last line that a kill cut short, as it may end within a number. */
  private static byte[] wholeLines(byte[] log) {
    return Arrays.copyOf(log, Bytes.lastIndexOf(log, (byte) '\n') + 1);
  }

  // Through the locked channel: closing any other handle on the file would drop the lock.
  private static byte[] bytes(FileChannel channel) throws IOException {
    return Channels.newInputStream(channel.position(0)).readAllBytes();
  }

  private static void append(FileChannel channel, String text) throws IOException {
    ByteBuffer bytes = UTF_8.encode(text);
    while (bytes.hasRemaining()) {
      channel.write(bytes, channel.size());
    }
  }
}
