import threading


class Cell(threading.Thread):
    def isAlive(self):
        return self.clock()


Cell().isAlive()
