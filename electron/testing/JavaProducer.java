import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Arguments: a broker, a topic and a file whose lines are a codec, a space and a message. Each codec sends one batch. */
public class JavaProducer {
  public static void main(String[] args) throws Exception {
    var lines = Files.readAllLines(Path.of(args[2])).stream().map(line -> line.split(" ", 2)).toList();
    for (var codec : lines.stream().map(line -> line[0]).distinct().toList()) {
      Map<String, Object> settings =
          Map.of("bootstrap.servers", args[0], "compression.type", codec, "batch.size", 900_000, "linger.ms", 60_000);
      try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
        var sent = lines.stream()
            .filter(line -> line[0].equals(codec))
            .map(line -> producer.send(new ProducerRecord<>(args[1], line[1])))
            .toList();
        producer.flush();
        for (var message : sent) message.get();
      }
    }
  }
}
