/** tfjs on its plain JavaScript backend, whose tensors are typed arrays that our kernels can read. */
import * as tf from "@tensorflow/tfjs";

// Without this, tfjs prints an advertisement for its native Node backend.
tf.enableProdMode();
await tf.setBackend("cpu");

export { tf };
