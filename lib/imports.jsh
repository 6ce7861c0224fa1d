import eigenlight.chip.*;
import eigenlight.chip.Tuning.Method;
import eigenlight.data.*;
import eigenlight.design.*;
import eigenlight.instruments.Bench;
import eigenlight.optics.*;
import eigenlight.report.*;
import eigenlight.train.*;
import java.nio.file.Path;
import java.util.*;
import org.knowm.xchart.*;
import tech.tablesaw.api.*;

// Stands in for XChart's class of this name, which never flushes its file and so cuts it short.
class PdfboxGraphicsEncoder {
  static void savePdfboxGraphics(org.knowm.xchart.internal.chartpart.IChart chart, String file)
      throws java.io.IOException {
    ChartEncoder.saveChart(chart, file, "pdf");
  }
}
