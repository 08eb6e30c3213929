"""Links as QR codes."""

import io

import segno

from highwater_server.http.bodies import Download


def qr_picture(url: str) -> Download:
    picture = io.BytesIO()
    # A fixed mask: choosing the best of the eight would hold up the loop for milliseconds.
    segno.make_qr(url, mask=0).save(picture, kind="svg", scale=6, light="#fff", xmldecl=False)
    return Download(picture.getvalue())
