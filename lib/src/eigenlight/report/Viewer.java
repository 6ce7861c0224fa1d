package eigenlight.report;

import java.awt.GraphicsEnvironment;
import java.awt.image.BufferedImage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import javax.swing.ImageIcon;
import javax.swing.JFrame;
import javax.swing.JLabel;
import javax.swing.JScrollPane;
import javax.swing.SwingUtilities;
import javax.swing.WindowConstants;

/** Puts a figure before someone at a shell or in a notebook. */
final class Viewer {
  private static final double SCREEN_SCALE = 1.5;

  static volatile Function<Figure, String> display = Viewer::inWindow;

  private Viewer() {}

  private static String inWindow(Figure figure) {
    if (GraphicsEnvironment.isHeadless()) {
      int number = 1;
      while (Files.exists(file(number))) {
        number++;
      }
      return "no screen, so saved as " + figure.save(file(number));
    }
    BufferedImage image = Png.image(new Sheet(figure), SCREEN_SCALE);
    SwingUtilities.invokeLater(
        () -> {
          JFrame frame = new JFrame(figure.panels().get(0).title());
          // Closing a chart must not end the shell.
          frame.setDefaultCloseOperation(WindowConstants.DISPOSE_ON_CLOSE);
          frame.add(new JScrollPane(new JLabel(new ImageIcon(image))));
          frame.pack();
          frame.setVisible(true);
        });
    return "shown in a window";
  }

  private static Path file(int number) {
    return Path.of("out", "shell", "figure-" + number + ".png");
  }
}
