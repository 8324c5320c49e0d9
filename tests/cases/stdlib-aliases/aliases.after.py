import base64
import threading
from time import process_time as clock

text = base64.encodebytes(b"a"), clock(), threading.current_thread().is_alive()
