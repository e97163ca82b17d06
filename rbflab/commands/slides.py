"""The server behind a lecture: Voilà, with the slide template."""

import html
import os
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlencode

from jupyter_core.utils import run_sync
from tornado.ioloop import PeriodicCallback
from voila.app import Voila

TEMPLATES = Path(__file__).parent / "jupyter"
SETTINGS = [
    "--template=slides",
    "--token",
    "--show_tracebacks=True",
    "--VoilaExecutor.allow_errors=True",  # one bad cell must not end the lecture
]


class SlideServer(Voila):
    """Voilà, with a smoother start and end."""

    def launch_browser(self) -> None:
        """Open the slides. Voilà's own method leaves out the token, and lands on a login page."""
        address = f"{self.connection_url}?{urlencode({'token': self.identity_provider.token})}"
        # By way of a private file, since other users can read a browser's command line.
        redirect = Path(self.connection_dir, "open.html")
        redirect.write_text(
            f'<meta http-equiv="refresh" content="0;url={html.escape(address)}">', encoding="utf-8"
        )
        try:
            browser = webbrowser.get(self.browser or None)
        except webbrowser.Error:
            self.log.warning("No web browser was found; open the address above in one.")
            return
        arguments = (redirect.as_uri(), self.webbrowser_open_new)
        threading.Thread(target=browser.open, args=arguments, daemon=True).start()

    def stop(self) -> None:
        """End the kernels at once. Asked politely, a busy one prints a traceback as it goes."""
        run_sync(self.kernel_manager.shutdown_all)(now=True)
        super().stop()


def serve(notebook: Path, options: list[str], until: Callable[[], bool]) -> None:
    """Serve `notebook` until `until()` is true, and then end its kernels. `options` go to Voilà."""
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    search = [str(TEMPLATES), os.environ.get("JUPYTER_PATH", "")]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, search))

    server = SlideServer.instance()
    server.initialize([str(notebook.resolve()), *SETTINGS, *options])

    def stop_if_asked() -> None:
        if until():
            asking.stop()
            server.ioloop.stop()

    # Polled, since on Windows a signal does not wake an idle event loop.
    asking = PeriodicCallback(stop_if_asked, 100)
    asking.start()
    server.start()
