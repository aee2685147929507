import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import java.io.FileReader;
import java.util.HashMap;
import java.util.Properties;
import org.apache.kafka.connect.data.Struct;
import redis.clients.jedis.Jedis;

/**
 * The baseline of feeds.bench.ts: Debezium's embedded engine, writing each batch of rows as pipelined HSETs.
 * Arguments: the engine's properties file, and Redis's port on loopback.
 */
public class DebeziumToRedis {
  public static void main(String[] args) throws Exception {
    var properties = new Properties();
    properties.load(new FileReader(args[0]));
    var redis = new Jedis("127.0.0.1", Integer.parseInt(args[1]));

    var engine = DebeziumEngine.create(Connect.class).using(properties).notifying((events, committer) -> {
      try (var pipeline = redis.pipelined()) {
        for (var event : events) {
          var value = (Struct) event.value().value();
          var row = value == null || value.schema().field("after") == null ? null : value.getStruct("after");
          if (row != null) {
            var hash = new HashMap<String, String>();
            for (var field : row.schema().fields()) hash.put(field.name(), String.valueOf(row.get(field)));
            pipeline.hset("debezium:" + row.get("id"), hash);
          }
        }
      }
      for (var event : events) committer.markProcessed(event);
      committer.markBatchFinished();
    }).build();

    Runtime.getRuntime().addShutdownHook(new Thread(() -> {
      try {
        engine.close();
      } catch (Exception error) {
        error.printStackTrace();
      }
    }));
    engine.run();
  }
}
